"""The pages that take nearly all of the time: the films', the users' and the insights.

The second process starts from this module, so it imports no numerical library.
"""

from collections.abc import Callable, Iterator
from functools import partial
from operator import call
from pathlib import Path

from generator.both_ends import from_both_ends
from generator.pages.assets import File
from generator.pages.catalogue import SQL
from generator.pages.context import Site, open_site
from generator.pages.films import FilmPage
from generator.pages.insights import insights_page
from generator.pages.users import user_page
from generator.progress import Progress
from generator.settings import SiteOptions

WORTH_SHARING = 2000  # pages; fewer are drawn before a second process has started


def numerous_pages(site: Site, database: Path, progress: Progress) -> Iterator[File]:
    drawings = _drawings(site)
    pages: Iterator[File] = map(call, drawings)
    if len(drawings) >= WORTH_SHARING:
        pages = from_both_ends(len(drawings), pages, partial(_backwards, database, site.options))
    return progress.track(pages, "Drawing pages", len(drawings))


def _drawings(site: Site) -> list[Callable[[], File]]:
    film_page = FilmPage(site)
    users = site.db.execute(SQL["users"]) if site.options.user_pages else ()
    return [
        *(partial(film_page, film.page, film) for film in site.films.values() if film.page),
        *(partial(user_page, site, user) for user in users),
        partial(insights_page, site),  # it reads every rating, so the second process begins with it
    ]


def _backwards(database: Path, options: SiteOptions) -> Iterator[File]:
    with open_site(database, options) as site:
        yield from map(call, reversed(_drawings(site)))
