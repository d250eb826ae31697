"""Plans that become records of the link file."""
