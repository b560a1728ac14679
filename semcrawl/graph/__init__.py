"""The RDF index, queries and exports."""
