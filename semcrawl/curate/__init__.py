"""Check, explain, suggest: the way back to Protégé."""
