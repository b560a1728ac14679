"""Statements about concepts that sentences support, for properties with a domain and a range."""
