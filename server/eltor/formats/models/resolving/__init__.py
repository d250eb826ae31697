"""Names for the elements, and references resolved within and across files."""
