"""Arrays, feature tables and learners."""
