"""The link to the editor: its files, settings and markup, and work off the event loop."""
