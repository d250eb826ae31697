"""The links as ReqIF 1.2, for the way back into a requirements tool."""
