"""What Word's and PowerPoint's files have in common."""

from typing import Any

from semcrawl.web.documents.office.markup import Element
from semcrawl.web.documents.paragraphs import FileProperties

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_CORE = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"


def link_target(part: Any, link: Element | None) -> str | None:
    relationship = None if link is None else part.rels.get(link.get(f"{{{RELATIONSHIPS}}}id"))
    return relationship.target_ref if relationship and relationship.is_external else None


def properties_of(document: Any) -> FileProperties:
    try:
        document.part.package.part_related_by(_CORE)
    except KeyError:  # the libraries would make some up
        return FileProperties()
    core = document.core_properties
    return FileProperties(core.title, core.author, str(core.created or ""), core.language)
