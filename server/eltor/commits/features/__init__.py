"""What the ranker sees of a candidate pair."""
