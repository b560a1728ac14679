"""One file's bytes to triples, in each format that Protégé saves."""
