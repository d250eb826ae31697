"""From probabilities to fragments."""
