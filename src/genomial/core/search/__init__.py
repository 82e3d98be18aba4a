"""What every strategy shares: the problem, the front, and finishing a search."""
