"""Small sites whose articles hang from listings, in the shapes that common software gives them."""

from itertools import count
from typing import NamedTuple

from tests.crawl.pages import OFF_TOPIC, ON_TOPIC


class Post(NamedTuple):
    number: int
    section: str
    is_relevant: bool

    @property
    def title(self):
        """It gives the topic away no more than a newspaper's does."""
        return f"What we learned in week {self.number}"

    @property
    def text(self):
        return f"{ON_TOPIC if self.is_relevant else OFF_TOPIC} That was in week {self.number}."

    @property
    def day(self):
        return f"March {self.number % 28 + 1}, 2021"


class Theme:
    """A static site generator's: dated headlines, and "Older" in a box with no telling name."""

    per_page = 6

    def post_url(self, post):
        return f"/2021/03/story-{post.number}.html"

    def listing_url(self, section, page):
        return f"/{section}/" + (f"page{page + 1}/" if page else "")

    def entry(self, post):
        link = f'<a class="post-link" href="{self.post_url(post)}">{post.title}</a>'
        return f'<li><span class="post-meta">{post.day}</span><h3>{link}</h3></li>'

    def entries(self, posts):
        return f"<ul>{''.join(map(self.entry, posts))}</ul>"

    def pager(self, urls, page):
        return f'<div><a href="{urls[page + 1]}">Older</a></div>' if urls[page + 1 :] else ""

    def head(self, urls, page):
        return ""

    def article(self, post, section_url):
        return (
            f"<article><h1>{post.title}</h1><time>{post.day}</time><p>{post.text}</p>"
            f'<p class="tags"><a href="{section_url}">{post.section}</a></p></article>'
        )

    def frame(self, title, main, menu, head="", is_listing=False):
        return (
            f"<!DOCTYPE html><html lang=en><head><title>{title}</title>{head}</head><body>"
            f'<header><a href="/">The Bugle</a><nav>{menu}</nav></header>'
            f"<main>{main}</main><footer>Made with care</footer></body></html>"
        )

    def routes(self, sections):
        """`sections` has, for each name, whether each of its articles is relevant."""
        numbers = count(1)
        return self.routes_of(
            {
                name: [Post(next(numbers), name, verdict) for verdict in verdicts]
                for name, verdicts in sections.items()
            }
        )

    def routes_of(self, sections):
        """`sections` has the posts for each name, in the order of its listing."""
        menu = " ".join(f'<a href="{self.listing_url(name, 0)}">{name}</a>' for name in sections)
        routes, latest = {}, []
        for name, posts in sections.items():
            latest += posts[:2]
            parts = [posts[n : n + self.per_page] for n in range(0, len(posts), self.per_page)]
            urls = [self.listing_url(name, page) for page in range(len(parts))]
            for page, part in enumerate(parts):
                main = f"<h1>{name}</h1>{self.entries(part)}{self.pager(urls, page)}"
                routes[urls[page]] = self.frame(name, main, menu, self.head(urls, page), True)
            for post in posts:
                main = self.article(post, urls[0])
                routes[self.post_url(post)] = self.frame(post.title, main, menu)
        return routes | {"/": self.frame("The Bugle", self.entries(latest), menu, "", True)}


class WordPress(Theme):
    """Excerpts, numbered pages, a sidebar of recent posts, and noindex on the archives."""

    def post_url(self, post):
        return f"/2021/03/story-{post.number}/"

    def listing_url(self, section, page):
        return f"/category/{section}/" + (f"page/{page + 1}/" if page else "")

    def entry(self, post):
        url = self.post_url(post)
        return (
            f'<article class="post-{post.number} post category-{post.section} hentry">'
            f'<header class="entry-header"><h2 class="entry-title"><a href="{url}" rel="bookmark">'
            f'{post.title}</a></h2><div class="entry-meta"><a href="{url}">{post.day}</a> by '
            f'<span class="author vcard">Ann</span></div></header><div class="entry-summary">'
            f'<p>{post.text[:150]}… <a class="more-link" href="{url}">Continue reading</a></p>'
            "</div></article>"
        )

    def entries(self, posts):
        return "".join(map(self.entry, posts))

    def pager(self, urls, page):
        near = [n for n in range(len(urls)) if abs(n - page) == 1 or n in (0, len(urls) - 1)]
        links = "".join(f'<a class="page-numbers" href="{urls[n]}">{n + 1}</a> ' for n in near)
        return f'<nav class="navigation pagination"><div class="nav-links">{links}</div></nav>'

    def head(self, urls, page):
        return '<meta name="robots" content="noindex, follow"><meta name="author" content="Ann">'

    def frame(self, title, main, menu, head="", is_listing=False):
        recent = "".join(
            f'<li><a href="{self.post_url(post)}">{post.title}</a> <span>{post.day}</span></li>'
            for post in (Post(n, "", False) for n in (1, 2, 3))
        )
        sidebar = f'<div id="secondary" class="widget-area"><ul>{recent}</ul></div>'
        return super().frame(title, main, menu, head).replace("</main>", f"</main>{sidebar}")


class Blogger(Theme):
    """Whole posts under date headers, and a date for a cursor."""

    def listing_url(self, section, page):
        cursor = f"?updated-max=2021-03-{28 - page % 28:02}T{page:02}:00:00Z&max-results=6"
        return f"/search/label/{section}{cursor if page else ''}"

    def entry(self, post):
        return (
            f'<div class="date-outer"><h2 class="date-header">{post.day}</h2>'
            '<div class="date-posts"><div class="post-outer"><div class="post hentry">'
            f'<h3 class="post-title entry-title"><a href="{self.post_url(post)}">{post.title}</a>'
            f'</h3><div class="post-body entry-content">{f"{post.text}<br>" * 4}</div>'
            '<div class="post-footer">Posted by Ann</div></div></div></div></div>'
        )

    def entries(self, posts):
        inner = "".join(map(self.entry, posts))
        return f'<div class="widget Blog"><div class="blog-posts hfeed">{inner}</div></div>'

    def pager(self, urls, page):
        older = f'<a href="{urls[page + 1]}">Older Posts</a>' if urls[page + 1 :] else ""
        return f'<div class="blog-pager"><a class="home-link" href="/">Home</a> {older}</div>'


class Ghost(Theme):
    """A link around each card, no dates, and no pagination but <link rel=next>."""

    def post_url(self, post):
        return f"/story-{post.number}/"

    def listing_url(self, section, page):
        return f"/tag/{section}/" + (f"page/{page + 1}/" if page else "")

    def entry(self, post):
        return (
            '<article class="post-card"><div class="post-card-content">'
            f'<a href="{self.post_url(post)}"><header><h2 class="post-card-title">{post.title}</h2>'
            f'</header><div class="post-card-excerpt">{post.text[:120]}</div></a></div></article>'
        )

    def entries(self, posts):
        return f'<div class="post-feed">{"".join(map(self.entry, posts))}</div>'

    def pager(self, urls, page):
        return ""

    def head(self, urls, page):
        return f'<link rel="next" href="{urls[page + 1]}">' if urls[page + 1 :] else ""


class Hugo(Ghost):
    """An empty link laid over each card."""

    def listing_url(self, section, page):
        return f"/{section}/" + (f"page/{page + 1}/" if page else "")

    def entry(self, post):
        return (
            f'<article class="post-entry"><header class="entry-header"><h2>{post.title}</h2>'
            f'</header><div class="entry-content"><p>{post.text[:120]}</p></div>'
            f'<footer class="entry-footer">{post.day}</footer>'
            f'<a class="entry-link" href="{self.post_url(post)}"></a></article>'
        )

    def pager(self, urls, page):
        older = f'<a class="next" href="{urls[page + 1]}">Next »</a>' if urls[page + 1 :] else ""
        return f'<footer class="page-footer"><nav class="pagination">{older}</nav></footer>'

    def head(self, urls, page):
        return ""


class Drupal(Theme):
    """Rows of fields under an introduction, with pages counted from 0 in the query."""

    def post_url(self, post):
        return f"/node/{post.number}"

    def listing_url(self, section, page):
        return f"/{section}" + (f"?page={page}" if page else "")

    def entry(self, post):
        return (
            '<div class="views-row"><div class="views-field views-field-title">'
            f'<span class="field-content"><a href="{self.post_url(post)}">{post.title}</a></span>'
            f'</div><div class="views-field views-field-body"><p>{post.text[:130]}</p></div></div>'
        )

    def entries(self, posts):
        about = "<p>Here you can read all that the agency has published on the subject. " * 3
        return f'{about}<div class="view-content">{"".join(map(self.entry, posts))}</div>'

    def pager(self, urls, page):
        items = (f'<li><a href="{url}">{n + 1}</a></li>' for n, url in enumerate(urls[: page + 3]))
        return f'<ul class="pager">{"".join(items)}</ul>'


class Forum(Theme):
    """A table of threads, with an offset in the query and no class that says anything."""

    def post_url(self, post):
        return f"/viewtopic.php?t={post.number}"

    def listing_url(self, section, page):
        return f"/viewforum.php?f={section}" + (f"&start={page * self.per_page}" if page else "")

    def entry(self, post):
        link = f'<a href="{self.post_url(post)}">{post.title}</a>'
        return f"<tr><td>{link}</td><td>3</td><td>{post.day}</td></tr>"

    def entries(self, posts):
        return f"<table>{''.join(map(self.entry, posts))}</table>"

    def pager(self, urls, page):
        links = (f'<a href="{url}">{n + 1}</a>' for n, url in enumerate(urls[: page + 3]))
        return f"<p>Go to page {', '.join(links)}</p>"


class Agency(Theme):
    """Items with a summary and no date or heading, and a cursor that means nothing."""

    def post_url(self, post):
        return f"/publications/story-{post.number}"

    def listing_url(self, section, page):
        return f"/topics/{section}" + (f"?token=x{page * 7919:x}z" if page else "")

    def entry(self, post):
        link = f'<a href="{self.post_url(post)}">{post.title}</a>'
        return f"<li>{link}<p>{post.text[:110]}</p></li>"

    def pager(self, urls, page):
        return f'<p><a href="{urls[page + 1]}">Next page</a></p>' if urls[page + 1 :] else ""


class Handmade(Theme):
    """A blog in German with whole posts, each with a permalink at its foot and no other link."""

    def listing_url(self, section, page):
        return f"/{section}/index{f'-{page + 1}' if page else ''}.html"

    def entry(self, post):
        return (
            f'<div class="post"><h2>{post.title}</h2>{f"<p>{post.text}</p>" * 3}'
            f'<p><a href="{self.post_url(post)}">{post.number % 28 + 1}.3.2021</a></p></div>'
        )

    def entries(self, posts):
        return "".join(map(self.entry, posts))

    def pager(self, urls, page):
        return f'<p><a href="{urls[page + 1]}">Ältere Beiträge</a></p>' if urls[page + 1 :] else ""


THEMES = [
    kind() for kind in (Theme, WordPress, Blogger, Ghost, Hugo, Drupal, Forum, Agency, Handmade)
]
each_theme = {"argvalues": THEMES, "ids": [type(theme).__name__ for theme in THEMES]}
