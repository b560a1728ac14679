"""Checking an ontology before a crawl."""

from semcrawl.curate.check.checking import Checkup, check_ontology
from semcrawl.curate.check.findings import Finding
from semcrawl.curate.word_senses import SenseReport
from semcrawl.ontology.locating import find_ontology

__all__ = ["Checkup", "Finding", "SenseReport", "check_ontology", "find_ontology"]
