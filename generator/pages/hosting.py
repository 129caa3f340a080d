"""What a host and a search engine need: the 404 page and the sitemap."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from generator.pages.assets import File, stylesheet, text_of
from generator.pages.context import Site

SITEMAP_LENGTH = 50_000  # the most that the sitemap protocol allows in one file


def not_found_page(site: Site) -> File:
    """A host serves it at any depth, where no relative link holds, so it carries its own style."""
    overrides = site.options.templates
    return site.page(
        "404.html",
        "404.html",
        root=site.base_url or "",
        style=Markup(stylesheet(overrides)),
        script=Markup(text_of("not-found.js", overrides)),
        icon=text_of("assets/icon.svg", overrides),
    )


def sitemaps(site: Site, pages: Sequence[str]) -> Iterator[File]:
    pages = sorted(pages)
    if len(pages) <= SITEMAP_LENGTH:
        yield site.page("sitemap.xml", "sitemap.xml", pages=pages, parts=[])
        return
    parts: list[str] = []
    for start in range(0, len(pages), SITEMAP_LENGTH):
        parts.append(f"sitemap-{len(parts) + 1}.xml")
        yield site.page(parts[-1], "sitemap.xml", pages=pages[start:][:SITEMAP_LENGTH], parts=[])
    yield site.page("sitemap.xml", "sitemap.xml", pages=[], parts=parts)
