"""What users take away: models, and the front of them."""
