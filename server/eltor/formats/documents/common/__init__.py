"""What the readers of all formats share: ids, vocabulary, and a requirement while it is being read."""
