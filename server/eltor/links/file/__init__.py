"""The link file: its lines, what they amount to, and writing and merging it."""
