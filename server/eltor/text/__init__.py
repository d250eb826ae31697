"""Terms, grammar and sentence embeddings."""
