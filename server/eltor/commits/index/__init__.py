"""Issues and commits as columns, which are all that the ranker reads of them."""
