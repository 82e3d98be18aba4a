"""The backend that prints each formula as a C function of its own."""
