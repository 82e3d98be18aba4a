"""The pure core: no I/O, clock, threads or global random state, and no import but NumPy."""
