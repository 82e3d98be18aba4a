"""Driving a strategy: the task, the loop, its stop rules, its progress and its results."""
