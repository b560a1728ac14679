"""The default strategy for example pages."""
