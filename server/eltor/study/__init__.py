"""The methods of two papers, and the metrics and statistics that compare any methods."""
