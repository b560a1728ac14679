"""Text to mentions and entities."""
