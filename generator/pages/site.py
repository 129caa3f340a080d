"""The whole site, drawn from the database one file at a time."""

import traceback
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from generator.errors import NightreelError
from generator.pages.assets import File, static_assets
from generator.pages.browse import browse_pages
from generator.pages.browser_data import browser_data
from generator.pages.context import Site
from generator.pages.films import film_pages
from generator.pages.hosting import not_found_page, sitemaps
from generator.pages.insights import insights_page
from generator.pages.models import models_page
from generator.pages.options import SiteOptions
from generator.pages.shelves import chart_pages, home_page
from generator.pages.users import user_pages
from generator.pages.visitor import visitor_files
from generator.progress import SILENT, Progress
from generator.store.read import open_database


def render_site(
    database: Path, options: SiteOptions, progress: Progress = SILENT
) -> Iterator[File]:
    """Yield each file's path within the site, and its bytes."""
    with closing(open_database(database)) as db:
        db.execute("begin")  # else SQLite locks and checks the file again for every query
        try:
            yield from _files(Site(db, options), progress)
        except Exception as error:
            if place := _place_in(options.templates, error):
                raise NightreelError(f"{place}: {error}. Mend or remove that template.") from error
            raise


def _files(site: Site, progress: Progress) -> Iterator[File]:
    yield from static_assets(site.options.templates)
    yield from browser_data(site)
    yield not_found_page(site)
    if site.options.user_pages and site.build.private:
        yield from user_pages(site, progress)
    listed = []
    for path, content in _public_files(site, progress):
        if path.endswith(".html"):
            listed.append(path)
        yield path, content
    if site.base_url:
        yield from sitemaps(site, listed)


def _public_files(site: Site, progress: Progress) -> Iterator[File]:
    """Those whose addresses anyone may know."""
    yield from film_pages(site, progress)
    if site.lists_users:
        yield from user_pages(site, progress)
    yield from chart_pages(site)
    yield from browse_pages(site)
    yield from visitor_files(site)
    yield insights_page(site)
    yield models_page(site)
    yield home_page(site)


def _place_in(templates: Path | None, error: Exception) -> str | None:
    """The line of an owner's template at which `error` arose. Jinja adds it to the traceback."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if templates and Path(frame.filename).resolve().is_relative_to(templates.resolve()):
            return f"{frame.filename}, line {frame.lineno}"
    return None
