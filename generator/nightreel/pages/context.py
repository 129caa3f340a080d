"""What every page is drawn from, and the one way in which a page is drawn."""

import json
import re
import sqlite3
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from jinja2.runtime import Macro

from nightreel import CLUB_SIZE, LIST_LENGTH
from nightreel.domain.paths import beside
from nightreel.domain.plain_text import counted
from nightreel.domain.scale import Scale
from nightreel.errors import NightreelError
from nightreel.pages.assets import File, environment
from nightreel.pages.cards import SQL, Cards, ListedFilm, read_films
from nightreel.pages.covers import Cover, genre_emblems
from nightreel.pages.filter_choices import FilterChoices, stocked_shelves
from nightreel.pages.friends import Friends
from nightreel.settings import SiteOptions
from nightreel.store.forecasts import has_forecasts
from nightreel.store.read import counts_plays, has_library, open_database, read_record
from nightreel.store.sql import plain_rows

LEAST_SHARE_DATED = 0.9
# The macros that every template has without an import, each drawn once for the same arguments.
SHARED_MACROS = {
    "frame.html": ("assets", "masthead", "search_form", "colophon"),
    "filter-parts.html": ("fact_fields",),
}
UNLISTED = """
<meta name="robots" content="noindex, nofollow">
<meta name="referrer" content="no-referrer">"""
# A page up to the start of its head. An owner's template may leave out any of these tags.
_HEAD = re.compile(r".*?<head\b[^>]*>|.*?<html\b[^>]*>|\s*<!doctype[^>]*>|", re.I | re.S)


class Group(NamedTuple):
    """A genre or a decade."""

    name: str
    page: str
    films: list[ListedFilm]  # those that are listable, in chart order
    emblems: list[Cover]


class Site:
    """Templates see it as `site`. It reads the database and nothing else of the build."""

    def __init__(self, db: sqlite3.Connection, options: SiteOptions) -> None:
        db.execute("begin")  # else SQLite starts a transaction for every query
        self.db = db
        self.options = options
        self.build = read_record(db)
        self.base_url = self.build.base_url
        self.lists_users = options.user_pages and not self.build.hides_members
        self.friends = Friends(db) if self.build.state.friends_folder else None
        self.has_forecasts = options.user_pages and has_forecasts(db)
        self.together = self.lists_users and self.has_forecasts
        self.origins = [dict(origin) for origin in db.execute(SQL["origins"])]
        dataset = db.execute("select * from dataset").fetchone()
        self.users, self.ratings = dataset["users"], dataset["ratings"]
        self.has_years = options.user_pages and self.users < CLUB_SIZE  # each member, in review
        self.chart_votes, self.chart_mean = dataset["chart_votes"], dataset["chart_mean"]
        self.background_users = dataset["background_users"]
        self.scale = Scale(dataset["scale_low"], dataset["scale_high"])
        self.decimals = 1 if self.scale.high <= 20 else 0

        self.all_films = read_films(db)  # only a member's own files may draw on the private ones
        self.films = {id_: film for id_, film in self.all_films.items() if film.public}
        self.former_ids = {id_: json.loads(former) for id_, former in self.rows(SQL["former_ids"])}
        self.listable = [film for film in self.films.values() if film.listable]
        self.has_library = has_library(db)
        self.plays = counts_plays(db)
        self.genres = self._genres()
        self.decades = self._decades()
        self.choices = FilterChoices().including([*self.films.values()])
        self.shelves = stocked_shelves(self.listable)
        self.last_year = self._last_year()
        self.tiers = [tier for (tier,) in db.execute(SQL["tiers"])]

        self.templates = environment(options.templates)
        self.templates.globals |= {"site": self, "list_length": LIST_LENGTH}
        self.templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self.templates.filters |= {"rating": self.rating, "counted": counted, "beside": beside}
        for template, names in SHARED_MACROS.items():
            self.templates.globals |= {name: cache(self.macro(template, name)) for name in names}
        self.cards = cache(partial(Cards, self.macro, self.all_films))

    @cached_property
    def digest(self) -> str:
        """A hash of which film is at which position, to tell a cached page from tonight's."""
        ids = self.rows("select id from films where public order by position")
        return sha256(repr(ids).encode()).hexdigest()[:12]

    @cached_property
    def films_titled(self) -> Counter[str]:
        return Counter(film.title for film in self.films.values())

    def page(self, path: str, template: str, **values: object) -> File:
        values = {"path": path, "root": root_from(path)} | values
        html = self.templates.get_template(template).render(values)
        if self.friends:  # added here, so that it holds for an owner's templates too
            html = _HEAD.sub(lambda start: start[0] + UNLISTED, html, count=1)
        return path, html.encode()

    def rows(self, sql: str, *parameters: str) -> list[Any]:
        return plain_rows(self.db, sql, *parameters).fetchall()

    def macro(self, template: str, name: str) -> Macro:
        loaded = self.templates.get_template(template)
        macro = getattr(loaded.module, name, None)
        if not isinstance(macro, Macro):
            raise NightreelError(
                f"{loaded.filename} lacks the macro {name}. Start from a copy of the shipped file."
            )
        return macro

    def rating(self, value: float, finer: int = 0) -> str:
        return f"{value:.{self.decimals + finer}f}"

    def _last_year(self) -> int | None:
        """Where the catalogue ends, unless many films have no year.

        A film that someone only wants to see may not be out for years, and does not count.
        """
        dated = [film for film in self.films.values() if film.year]
        if len(dated) < LEAST_SHARE_DATED * len(self.films):
            return None
        released = (film for film in dated if film.listable or film.votes or film.sitelinks)
        return max((film.year or 0 for film in released), default=None)

    def _genres(self) -> dict[str, Group]:
        genres = {
            name: Group(name, page, [], genre_emblems(name))
            for name, page in self.db.execute(SQL["genres"])
        }
        for film in self.listable:
            for name in film.genres:
                genres[name].films.append(film)
        return genres

    def _decades(self) -> dict[int, Group]:
        films = defaultdict(list)
        for film in self.listable:
            if film.decade is not None:
                films[film.decade].append(film)
        return {
            decade: Group(
                f"{decade}s",
                f"decades/{decade}s.html",
                films[decade],
                [film.cover for film in films[decade][:3]],
            )
            for decade in sorted(films)
        }


def root_from(path: str) -> str:
    """The relative way from a page to the top of the site."""
    return "../" * path.count("/")


@contextmanager
def open_site(database: Path, options: SiteOptions) -> Iterator[Site]:
    with closing(open_database(database)) as db, template_faults(options):
        yield Site(db, options)


@contextmanager
def template_faults(options: SiteOptions) -> Iterator[None]:
    """Within the block, a fault in one of the owner's templates is given its file and line."""
    try:
        yield
    except Exception as error:
        if place := _place_in(options.templates, error):
            raise NightreelError(f"{place}: {error}. Mend or remove that template.") from error
        raise


def _place_in(templates: Path | None, error: Exception) -> str | None:
    """The line of an owner's template at which `error` arose. Jinja adds it to the traceback."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if templates and Path(frame.filename).resolve().is_relative_to(templates.resolve()):
            return f"{frame.filename}, line {frame.lineno}"
    return None
