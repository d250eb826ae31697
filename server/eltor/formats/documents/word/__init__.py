"""Word documents: XML to blocks."""
