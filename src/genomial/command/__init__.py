"""The `genomial` command. Until it has work to do, it imports only the standard library."""
