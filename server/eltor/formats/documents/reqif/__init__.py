"""ReqIF files and archives of them."""
