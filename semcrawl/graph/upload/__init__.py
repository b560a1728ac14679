"""The graph in the user's own triple store."""
