"""What a report says, whatever it is written as."""
