"""Requests over the network, within limits."""
