"""What several requests show, and what goes to the editor unasked."""
