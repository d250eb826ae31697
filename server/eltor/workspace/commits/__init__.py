"""A workspace's issues and its git history."""
