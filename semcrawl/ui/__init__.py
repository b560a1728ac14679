"""The web page and the SPARQL endpoint."""
