"""Programs: the operators they are made of, their text, and rewriting them."""
