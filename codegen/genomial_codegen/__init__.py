"""Programs as text and as compiled C."""
