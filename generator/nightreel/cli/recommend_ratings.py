"""Lists for people who are not in the build, from the numbers that the site ships."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby
from typing import Any

import numpy as np

from nightreel.domain.list_entry import SCORE_DECIMALS, because_of
from nightreel.errors import NightreelError
from nightreel.lists.cold_start import with_unrated_lifted
from nightreel.lists.ranking import Rules, rank
from nightreel.lists.standing import Standings
from nightreel.models.base import NO_FILM
from nightreel.models.visitor.fold_in import Recommender
from nightreel.progress import Progress
from nightreel.store.lists import predicted_ratings
from nightreel.store.load import read_chart, read_library
from nightreel.store.models import read_visitor_model
from nightreel.store.read import counts_plays, read_scale

COLUMNS = (
    *("userId", "rank", "movieId", "title", "year", "genres"),
    *("predicted_rating", "score", "reason", "imdb_id", "tmdb_id"),
)

Rating = tuple[str, str, float]  # a person, a film's id, and a rating on the owner's scale
Seen = Mapping[str, Set[str]]  # by person, the ids of films to leave out though they are not rated


class Visitors:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.scale, self.predicts = read_scale(db), not counts_plays(db)
        # In the browser's order, so that ties fall the same way.
        self._films, positions, votes = read_chart(db)
        self._places = {film.id: place for place, film in enumerate(self._films)}
        self._votes, self._standings = votes, Standings(self._films, votes)
        self._sitelinks = np.array([film.sitelinks for film in self._films])
        model = read_visitor_model(db)
        library = read_library(db)
        self._has_library = library is not None
        self._held = np.ones(len(positions), bool) if library is None else library[positions]
        vouched = (self._sitelinks > 0) | (self._held & self._has_library)
        self._rules = Rules.for_visitors(model.disliked, votes, vouched)
        self._recommender = Recommender(model, self._films, positions, votes)

    def lists(
        self, ratings: Sequence[Rating], seen: Seen, genre: str, count: int, progress: Progress
    ) -> Iterator[tuple[Any, ...]]:
        """Rows of COLUMNS. `ratings` are in order of person; `genre` is "" for all genres."""
        if not (ratings or seen):
            raise NightreelError(
                "The file holds no ratings. Give it rows of userId,movieId,rating."
            )
        if ratings:
            self._account_for_unknown_films(ratings, progress)
        return self._rows(ratings, seen, genre, count)

    def _rows(
        self, ratings: Sequence[Rating], seen: Seen, genre: str, count: int
    ) -> Iterator[tuple[Any, ...]]:
        votes, sitelinks = self._votes, self._sitelinks
        in_genre = np.array([not genre or genre in film.genres for film in self._films])
        rated = {person: [*theirs] for person, theirs in groupby(ratings, lambda row: row[0])}
        for person in {**seen, **rated}:
            theirs = rated.get(person, [])
            known = {self._places[f]: rating for _, f, rating in theirs if f in self._places}
            stars = self.scale.to_stars(np.array([*known.values()], float))
            offered = self._held.copy()
            offered[[*known]] = False
            unseen = offered & in_genre
            unseen[[self._places[film_id] for film_id in seen.get(person, ())]] = False
            scores = self._recommender.score(np.array([*known], int), stars)
            scores = with_unrated_lifted(
                scores, offered[None], votes, sitelinks, self._rules, self._has_library
            )
            picks = rank(scores, np.arange(len(unseen)), unseen[None], self._rules, count=count)
            predicted = predicted_ratings(picks.stars, self.scale).round(2)
            predicted = predicted if self.predicts else np.full(len(predicted), None)
            columns = (picks.films, predicted, picks.scores.round(SCORE_DECIMALS), picks.because)
            entries = zip(*(column.tolist() for column in columns), strict=True)
            for number, (place, rating, score, because) in enumerate(entries, 1):
                film, reason = self._films[place], self._reason(place, because, genre)
                facts = (film.id, film.title, film.year, ", ".join(film.genres) or None)
                yield person, number, *facts, rating, score, reason, film.imdb_id, film.tmdb_id

    def _account_for_unknown_films(self, ratings: Sequence[Rating], progress: Progress) -> None:
        unknown = [film_id for _, film_id, _ in ratings if film_id not in self._places]
        if len(unknown) == len(ratings):
            example = self._films[0]
            raise NightreelError(
                f"No film in the file is in the build: the first is {unknown[0]!r}. "
                f"Name films by title, or by id: {example.id!r} is {example.title!r}."
            )
        if unknown:
            progress.say(
                f"Ratings of films that the build does not have, left out: {len(unknown):,} of "
                f"{len(ratings):,}. The first is {unknown[0]!r}."
            )

    def _reason(self, place: int, because: int, genre: str) -> str:
        if because != NO_FILM:
            liked, title = self._films[because], self._films[place].title
            credit = self._recommender.shared_credit(place, because)
            return because_of(liked.title, liked.title, liked.year, title, True, credit)
        return self._standings.of(place, genre or None)
