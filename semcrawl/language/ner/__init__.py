"""spaCy's English entity recognizer, run without spaCy: docs/development/speed.md says why."""
