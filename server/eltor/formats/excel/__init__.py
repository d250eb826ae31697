"""Cells as Excel displays them, where the library gives only their values."""
