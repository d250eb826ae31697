"""From the bytes of one file to columns of values, without looking at any other file."""
