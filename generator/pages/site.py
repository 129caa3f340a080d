"""The whole site, drawn from the database one file at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from generator.pages.assets import File, static_assets
from generator.pages.browse import browse_pages
from generator.pages.browser_data import browser_data
from generator.pages.context import Site, open_site
from generator.pages.hosting import not_found_page, sitemaps
from generator.pages.models import models_page
from generator.pages.numerous import numerous_pages
from generator.pages.shelves import chart_pages, home_page
from generator.pages.visitor import visitor_files
from generator.progress import SILENT, Progress
from generator.settings import SiteOptions


def render_site(
    database: Path, options: SiteOptions, progress: Progress = SILENT
) -> Iterator[File]:
    """Yield each file's path within the site, and its bytes."""
    with open_site(database, options) as site:
        listed = []
        for path, content in chain(numerous_pages(site, database, progress), _other_files(site)):
            if path.endswith(".html") and (site.lists_users or not path.startswith("users/")):
                listed.append(path)
            yield path, content
        yield not_found_page(site)
        if site.base_url:
            yield from sitemaps(site, listed)


def _other_files(site: Site) -> Iterator[File]:
    yield from static_assets(site.options.templates)
    yield from browser_data(site)
    yield from chart_pages(site)
    yield from browse_pages(site)
    yield from visitor_files(site)
    yield models_page(site)
    yield home_page(site)
