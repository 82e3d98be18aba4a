"""Reports: one HTML page that holds all that it needs."""
