"""Suggestions for a workspace, and what they keep between calls."""
