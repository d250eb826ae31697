"""What is shown and searched of an element, and which elements may be suggested."""
