"""Running text: blocks to requirements."""
