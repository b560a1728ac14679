"""What to ask for next."""
