"""An ontology-driven focused web crawler."""
