"""A small web on baking, sailing and other things, and bookmarks of it."""

from html import escape

from tests.crawl.pages import html

_SENTENCES = {
    "bread": [
        "Knead the flour, water, yeast and salt until the dough is smooth.",
        "Let the dough rise in a warm kitchen, then shape the loaf.",
        "Bake the bread in a hot oven until its crust is brown.",
        "This recipe by Mary Berry of London needs strong wheat flour and a little butter.",
        "Cool the loaf on a rack before you slice the bread.",
    ],
    "boat": [
        "The yacht tacks into the wind with her mainsail and jib hauled tight.",
        "A sailor checks the mast, the rigging and the rudder before leaving harbour.",
        "The crew reefs the sails when the sea grows rough.",
        "A deep keel keeps the boat upright on a long voyage.",
        "They drop anchor in the bay and row the dinghy ashore.",
    ],
    "tax": [
        "The finance minister raised income tax in the annual budget.",
        "Parliament debated the deficit, and the opposition voted against the bill.",
        "Banks expect interest rates and inflation to fall next year.",
        "Pensions and public debt take a growing share of government spending.",
        "Economists doubt that the treasury will meet its target.",
    ],
}


def page(subject, number, *targets):
    """Each number gives another choice and order of sentences."""
    own = _SENTENCES[subject]
    text = " ".join(own[(number + step) % len(own)] for step in range(4))
    return html(f"{subject.title()} notes {number}", text, *targets)


def library():
    """Three pages of each subject may be examples, and lead to an index of all the others."""
    routes = {f"/{s}{n}": page(s, n, "/index") for s in _SENTENCES for n in range(6)}
    return routes | {"/index": html("Contents", "Everything that we have is listed here.", *routes)}


def bookmarks(tree):
    """As Firefox writes them. A dictionary is a folder's subfolders, with its URLs under None."""
    return (
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<!-- This is an automatically generated file. -->\n"
        '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">\n'
        f"<TITLE>Bookmarks</TITLE>\n<H1>Bookmarks Menu</H1>\n{_listed(tree)}"
    )


def _listed(tree):
    tree = tree if isinstance(tree, dict) else {None: tree}
    lines = [f'<DT><A HREF="{escape(url)}" ADD_DATE="1">A page</A>' for url in tree.get(None, ())]
    for name in filter(None, tree):
        lines.append(f'<DT><H3 ADD_DATE="1">{escape(name)}</H3>\n{_listed(tree[name])}')
    return "\n".join(["<DL><p>", *lines, "</DL><p>"])
