"""StrictDoc's SDoc files, and the relations that its Markdown shares with them."""
