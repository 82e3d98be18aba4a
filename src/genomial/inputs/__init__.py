"""Checking what users pass in: tables and settings."""
