"""Whole files and formulas for other tools, written with the notations."""
