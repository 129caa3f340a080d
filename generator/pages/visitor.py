"""`you.html`, where a visitor gets a list of their own."""

from collections.abc import Iterator

from generator.pages.assets import File
from generator.pages.context import Site


def visitor_files(site: Site) -> Iterator[File]:
    yield site.page("you.html", "you.html")
