"""Classic genetic programming: pure operators on whole populations, and three strategies."""
