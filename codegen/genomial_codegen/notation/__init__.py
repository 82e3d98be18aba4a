"""One printer, and a notation for each language that it writes."""
