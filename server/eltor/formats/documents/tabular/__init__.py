"""Tables: rows to requirements."""
