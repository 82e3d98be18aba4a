"""Driving a strategy: the backend, the loop, its stop rules and its progress lines."""
