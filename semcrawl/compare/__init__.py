"""Runs several strategies on equal terms, fetching and analysing each page once."""
