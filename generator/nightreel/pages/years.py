"""A year in review, for each member of a club and, among friends, for the club.

One page holds all of someone's years, since hosts limit the number of files.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from nightreel import MIN_RATERS
from nightreel.domain.paths import beside
from nightreel.domain.plain_text import counted
from nightreel.domain.scale import LIKED
from nightreel.pages.assets import File
from nightreel.pages.cards import ListedFilm
from nightreel.pages.context import Site
from nightreel.pages.figures import Figure
from nightreel.pages.friends import Friends, listed
from nightreel.pages.shelves import Shelf, captioned, divisive, favourites
from nightreel.pages.viewings import Diary, Viewing, read_diary
from nightreel.pages.year_figures import hours, year_figures

SHELF_LENGTH = 6
FEWEST_VIEWINGS, FEWEST_MONTHS = 10, 3  # for a year to be the one that is shown first
DIFFERENT = 1  # stars from the rest


class Year(NamedTuple):
    number: int
    viewings: list[Viewing]  # the latest first
    films: list[ListedFilm]
    hours: int
    in_bulk: int  # entries that are left out
    shelves: list[Shelf]
    figures: list[Figure]

    @property
    def is_full(self) -> bool:
        months = {viewing.day.month for viewing in self.viewings}
        return len(self.viewings) >= FEWEST_VIEWINGS and len(months) >= FEWEST_MONTHS


class Opinion(NamedTuple):
    """What some people made of a film."""

    mean: float
    raters: int
    who: str


def members_year_page(site: Site, user: sqlite3.Row) -> File:
    return _page(site, beside(user["page"], ".year.html"), read_diary(site, user["id"]), user)


def clubs_year_page(site: Site, friends: Friends) -> File:
    diaries = [read_diary(site, member) for member in friends.pages]
    together = Diary(
        [viewing for diary in diaries for viewing in diary.viewings],
        [entry for diary in diaries for entry in diary.in_bulk],
        sum(diary.undated for diary in diaries),
    )
    return _page(site, "year.html", together, None)


def _page(site: Site, path: str, diary: Diary, user: sqlite3.Row | None) -> File:
    # Ties go by title, since a private film's id and rank depend on what other members have.
    in_order = sorted(diary.viewings, key=lambda one: (-one.day.toordinal(), one.film.title))
    by_year = defaultdict(list)
    for viewing in in_order:
        by_year[viewing.day.year].append(viewing)
    years = [
        Year(
            number,
            viewings,
            [*dict.fromkeys(viewing.film for viewing in viewings)],
            round(hours(viewings)),
            sum(entry.day.year == number for entry in diary.in_bulk),
            _members_shelves(site, viewings) if user else _clubs_shelves(site, viewings),
            year_figures(viewings),
        )
        for number, viewings in by_year.items()
    ]
    fullest = max(years, key=lambda year: len(year.viewings), default=None)
    first = next((year for year in years if year.is_full), fullest)
    return site.page(path, "year.html", user=user, years=years, first=first, diary=diary)


def _members_shelves(site: Site, viewings: Sequence[Viewing]) -> list[Shelf]:
    given = {one.film: one.rating for one in viewings if one.rating is not None}
    days = {one.film: one.day for one in reversed(viewings)}
    best = [
        (film, f"★ {given[film]:g}", f"in {days[film]:%B}")
        for film in sorted(given, key=lambda film: -given[film])[:SHELF_LENGTH]
        if site.scale.to_stars(given[film]) >= LIKED
    ]
    compared = (
        (film, rating, _rest(site, film, viewings[0].member)) for film, rating in given.items()
    )
    return [captioned("Favourites", "", best), *_differences(site, compared, "the rest")]


def _clubs_shelves(site: Site, viewings: Sequence[Viewing]) -> list[Shelf]:
    scores = [(one.rating, one.member, one.film.id) for one in viewings if one.rating is not None]
    rated: dict[str, dict[str, float]] = defaultdict(dict)
    for rating, member, film_id in sorted(scores, key=lambda score: -score[0]):
        rated[film_id][member] = rating
    shelves = [favourites(site, rated), divisive(site, rated)]
    if site.background_users:
        compared = (
            (site.films[film], fmean(given.values()), _published(site.films[film]))
            for film, given in rated.items()
            if len(given) > 1
        )
        shelves += _differences(site, compared, "others")
    return [shelf._replace(films=shelf.films[:SHELF_LENGTH]) for shelf in shelves]


def _rest(site: Site, film: ListedFilm, member: str) -> Opinion | None:
    """Among friends, the other members. Otherwise only what the film's page shows to anyone."""
    if site.friends:
        ratings = site.friends.films[film.id].ratings
        if others := {other: rating for other, rating in ratings.items() if other != member}:
            return Opinion(fmean(others.values()), len(others), listed([*others]))
    if film.members_mean is not None and (count := film.members_count or 0) >= MIN_RATERS:
        return Opinion(film.members_mean, count, counted(count, "member"))
    return _published(film)


def _published(film: ListedFilm) -> Opinion | None:
    if film.mean is None or (votes := film.votes or 0) < MIN_RATERS:
        return None
    return Opinion(film.mean, votes, counted(votes, "vote"))


def _differences(
    site: Site, compared: Iterable[tuple[ListedFilm, float, Opinion | None]], others: str
) -> list[Shelf]:
    """The films that were rated furthest above the others' mean, and furthest below it."""
    gaps = [
        # A gap counts for half where it is from one person, and nearly in full from many.
        ((rating - rest.mean) * rest.raters / (rest.raters + 1), film, rating, rest)
        for film, rating, rest in compared
        if rest and abs(rating - rest.mean) >= DIFFERENT * site.scale.star
    ]
    shelves = []
    for word, sign in ("more", 1), ("less", -1):
        entries = [
            (film, f"★ {round(rating, 2):g}", f"against {site.rating(rest.mean)} from {rest.who}")
            for gap, film, rating, rest in sorted(gaps, key=lambda found: -sign * found[0])
            if sign * gap > 0
        ]
        shelves.append(captioned(f"Liked {word} than {others} did", "", entries[:SHELF_LENGTH]))
    return shelves
