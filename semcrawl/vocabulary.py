"""The IRIs that semcrawl reads and writes. They are permanent: add, but never rename."""

VOCABULARY = "https://w3id.org/semcrawl/ns"
SC = VOCABULARY + "#"
RESOURCE = "https://w3id.org/semcrawl/id/"

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SCHEMA = "https://schema.org/"
OA = "http://www.w3.org/ns/oa#"
PROV = "http://www.w3.org/ns/prov#"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "schema": SCHEMA,
    "oa": OA,
    "prov": PROV,
    "dcterms": DCTERMS,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "sc": SC,
}

# The annotation properties with which an expert steers a crawl from Protégé.
SEED_URL = SC + "seedURL"
WEIGHT = SC + "weight"
WORDNET_SENSE = SC + "wordnetSense"
ENTITY_TYPE = SC + "entityType"
EXCLUDED = SC + "excluded"
REQUIRED = SC + "required"
CONTEXT_ONLY = SC + "contextOnly"
NOT_CALLED = SC + "notCalled"
LANGUAGE = SC + "language"

# What facts and suggestions rest on.
EVIDENCE = SC + "evidence"
CONFIDENCE = SC + "confidence"

# The expert's verdict on a page, and when it was given.
MARKED = SC + "marked"
CREATED = DCTERMS + "created"
