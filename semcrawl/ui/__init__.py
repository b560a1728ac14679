"""The local web page and the SPARQL endpoint."""
