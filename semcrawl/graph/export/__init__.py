"""The harvest as files."""
