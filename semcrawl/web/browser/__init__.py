"""Rendering pages that need JavaScript."""
