"""Markdown, reStructuredText and plain text: lines to blocks."""
