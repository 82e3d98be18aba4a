"""The backend that runs a generation in one kernel, generated from the operator table."""
