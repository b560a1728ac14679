"""Which of a page's hidden elements a reader can open: an accordion's answers, a tab's panel."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from semcrawl.web.documents.roles import BoxRole, role_of

_BY_ID = ("aria-controls", "popovertarget", "commandfor")
_BY_SELECTOR = ("data-target", "data-bs-target", "data-toggle", "href")
_CONTROLS = ", ".join(
    [f"[{name}]" for name in (*_BY_ID, "onclick")]
    + [f'[{name}^="#"]' for name in _BY_SELECTOR]
    + [f'[{name}^="."]' for name in _BY_SELECTOR[:2]]
)
_FIELD = "input[type=email], input[type=password], input[type=search], textarea"
_QUOTED_ID = re.compile(r"""["']#?([\w:.-]+)["']""")
_MAX_CONTROLS = 2000
_MAX_DEPTH = 30  # of the elements around a control that may hide it


class Controls:
    def __init__(self, body: LexborNode) -> None:
        self._body = body

    def opens(self, hidden: LexborNode, attributes: dict[str, str | None]) -> bool:
        """A form that opens, as for a newsletter, is no content."""
        return self._has_control(hidden, attributes) and hidden.css_first(_FIELD) is None

    def _has_control(self, hidden: LexborNode, attributes: dict[str, str | None]) -> bool:
        """One that names it, a tab that it names, or a toggle that it follows."""
        if attributes.get("role") == "tabpanel" and "aria-labelledby" in attributes:
            return True
        controls = (node for name in _selectors(attributes) for node in self._of.get(name, ()))
        if any(self._is_shown(control, hidden) for control in controls):
            return True
        before = hidden.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        toggles = (before, before.first_child) if before is not None else ()
        return any(_is_nameless_toggle(node) for node in toggles if node and node.is_element_node)

    @cached_property
    def _of(self) -> dict[str, list[LexborNode]]:
        """The controls, by the selector of what they open."""
        controls: dict[str, list[LexborNode]] = {}
        for node in self._body.css(_CONTROLS)[:_MAX_CONTROLS]:
            stated = node.attributes
            names = [name for key in _BY_ID for name in (stated.get(key) or "").split()]
            names += _QUOTED_ID.findall(stated.get("onclick") or "")
            for selector in [f"#{name}" for name in names] + list(map(stated.get, _BY_SELECTOR)):
                if selector:
                    controls.setdefault(selector, []).append(node)
        return controls

    def _is_shown(self, control: LexborNode, opened: LexborNode) -> bool:
        """Or it lies in something else that has a control, as a question in a tab does."""
        node: LexborNode | None = control
        for _ in range(_MAX_DEPTH):
            if node is None or node.tag == "body":
                break
            attributes = node.attributes
            if node.mem_id == opened.mem_id or (
                role_of(BoxRole.PLAIN, attributes, False)[1]
                and self._of.keys().isdisjoint(_selectors(attributes))
            ):
                return False
            node = node.parent
        return True


def _selectors(attributes: dict[str, str | None]) -> list[str]:
    classes = [f".{name}" for name in (attributes.get("class") or "").split()]
    return [f"#{name}", *classes] if (name := attributes.get("id")) else classes


def _is_nameless_toggle(node: LexborNode) -> bool:
    attributes = node.attributes
    return "aria-expanded" in attributes and "aria-controls" not in attributes
