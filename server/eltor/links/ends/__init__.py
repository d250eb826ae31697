"""The ends of links: naming artifacts, describing them for the link file, and finding them again."""
