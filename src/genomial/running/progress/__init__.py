"""What `verbose=True` shows. It only reads the search, so it cannot change a result."""
