"""Learning from the links that a project's messages state."""
