"""What the server knows of each open workspace, and the background work that keeps it current."""
