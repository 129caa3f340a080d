"""The whole site, drawn from the database one file at a time."""

import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from generator.alongside import alongside
from generator.errors import NightreelError
from generator.pages.assets import File, static_assets
from generator.pages.browse import browse_pages
from generator.pages.browser_data import browser_data
from generator.pages.context import Site
from generator.pages.films import film_pages
from generator.pages.hosting import not_found_page, sitemaps
from generator.pages.insights import insights_page
from generator.pages.models import models_page
from generator.pages.shelves import chart_pages, home_page
from generator.pages.users import user_pages
from generator.pages.visitor import visitor_files
from generator.progress import SILENT, Progress
from generator.settings import SiteOptions
from generator.store.read import open_database

MANY_USERS = 300  # from here on, a second process saves more time than it takes to start


def render_site(
    database: Path, options: SiteOptions, progress: Progress = SILENT
) -> Iterator[File]:
    """Yield each file's path within the site, and its bytes."""
    with _opened(database, options) as site:
        if site.users < MANY_USERS:
            files: Iterator[File] = chain(film_pages(site), _all_but_films(site))
        else:
            files = alongside(film_pages(site), partial(_drawn_apart, database, options))
        most = sum(film.page is not None for film in site.films.values())
        most += site.users if options.user_pages else 0

        listed = []
        yield not_found_page(site)
        for path, content in progress.track(files, "Drawing pages", most):
            if path.endswith(".html") and (site.lists_users or not path.startswith("users/")):
                listed.append(path)
            yield path, content
        if site.base_url:
            yield from sitemaps(site, sorted(listed))


@contextmanager
def _opened(database: Path, options: SiteOptions) -> Iterator[Site]:
    with closing(open_database(database)) as db:
        db.execute("begin")  # else SQLite locks and checks the file again for every query
        try:
            yield Site(db, options)
        except Exception as error:
            if place := _place_in(options.templates, error):
                raise NightreelError(f"{place}: {error}. Mend or remove that template.") from error
            raise


def _drawn_apart(database: Path, options: SiteOptions) -> Iterator[File]:
    with _opened(database, options) as site:
        yield from _all_but_films(site)


def _all_but_films(site: Site) -> Iterator[File]:
    if site.options.user_pages:
        yield from user_pages(site)
    yield from static_assets(site.options.templates)
    yield from browser_data(site)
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
