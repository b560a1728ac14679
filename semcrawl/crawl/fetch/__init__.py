"""Asking politely."""
