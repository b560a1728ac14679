"""Checking an ontology before a crawl."""

from semcrawl.curate.check.checking import check_ontology
from semcrawl.curate.check.checkup import Checkup, Finding, SenseReport
from semcrawl.ontology.locating import find_ontology

__all__ = ["Checkup", "Finding", "SenseReport", "check_ontology", "find_ontology"]
