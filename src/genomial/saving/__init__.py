"""Searches and models as JSON, which may come from a stranger."""
