"""What `eltor init` proposes and writes."""
