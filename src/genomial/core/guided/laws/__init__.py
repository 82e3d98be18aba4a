"""The hunt for exact laws, which runs beside the ordinary search."""
