"""The review that the terminal and the editor's panel both draw, and what it shares with quick-fixes."""
