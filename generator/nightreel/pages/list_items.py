"""The items of the users' lists, as HTML.

A site has 400 for each user, too many for a template's loop. Each is joined from parts that many
items share, and that are rendered once.
"""

import sqlite3
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache, lru_cache

from markupsafe import Markup

from nightreel.domain.list_entry import because_of
from nightreel.pages.cards import PARTS_KEPT, as_html
from nightreel.pages.context import Site, root_of

NEW_FOR = timedelta(days=7)

# The film, its match, its predicted rating, when it joined the list, the liked film and the reason.
Entry = tuple[str, int | None, float | None, str | None, str | None, str | None]


class ListItems:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._namesakes = {
            film.id: film.title for film in site.films.values() if site.films_titled[film.title] > 1
        }
        self._opening, self._why = cache(self._opening_of), lru_cache(PARTS_KEPT)(self._why_of)
        self._figures = cache(_match), cache(self._predicted), cache(self._mark)

    def __call__(self, user: sqlite3.Row, entries: Iterable[Entry], genre: str = "") -> Markup:
        """The items of one of a user's lists."""
        opening, (match, predicted, mark), why = self._opening, self._figures, self._why
        root, rates, namesake = (
            root_of(user["page"]),
            user["ratings_count"] > 0,
            self._namesakes.get,
        )
        friends = self._site.friends
        items = [
            f"{opening(film, genre, root)}"
            f"<p>{match(percent)}{predicted(rating)}{mark(added_at)}</p>"
            f"{why(because, reason, namesake(film, ''), rates, root)}"
            f"{self._praise(film, user['id']) if friends else ''}</li>"
            for film, percent, rating, added_at, because, reason in entries
        ]
        return Markup("\n".join(items))

    def _opening_of(self, film_id: str, genre: str, root: str) -> str:
        heading = self._site.cards(root).heading(film_id, genre)
        return f'<li data-film="{self._site.films[film_id].position}">{heading}'

    def _predicted(self, rating: float | None) -> str:
        return "" if rating is None else f" ★ {self._site.rating(rating)} predicted"

    def _mark(self, added_at: str | None) -> str:
        since = datetime.fromisoformat(self._site.build.built_at) - NEW_FOR
        return " <mark>New</mark>" if added_at and datetime.fromisoformat(added_at) > since else ""

    def _why_of(
        self, because: str | None, reason: str | None, title: str, rates: bool, root: str
    ) -> str:
        """`title` is the listed film's, which matters only if another film has it too."""
        words = as_html(reason or "")
        if because:
            liked, link = self._site.films[because], self._site.cards(root).link(because)
            words = because_of(link, liked.title, liked.year, title, rates, words)
        return words and f"<p>{words}</p>"

    def _praise(self, film_id: str, reader: str) -> str:
        friends = self._site.friends
        praise = friends and friends.praise(film_id, reader, self._site.scale)
        return f"<p>{as_html(praise)}</p>" if praise else ""


def _match(percent: int | None) -> str:
    return f"<b>{percent}% match</b>" if percent else ""
