"""Each member's lists: their top films, their top films of each genre, and their watchlist.

They are drawn from the pool, or with a library from all of its films and no others. A member who
has seen too much of the pool gets lists from the whole catalogue.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from nightreel import LIST_LENGTH
from nightreel.domain.ratings import Histories, Ratings
from nightreel.lists.cold_start import Library, merits_in_turn, with_unrated_lifted
from nightreel.lists.forecasts import MOST_FORECASTS, Forecasts, forecasts_of
from nightreel.lists.ranking import Picks, Rules, rank
from nightreel.lists.standing import Standings
from nightreel.models.base import NO_FILM, Model, Scores, Training
from nightreel.models.features import films_by_genre
from nightreel.models.kinship import credits_of
from nightreel.models.pool import POOL_FILMS
from nightreel.numeric.arrays import Indices, Mask, blocks
from nightreel.numeric.hashing import pair_keys
from nightreel.numeric.parallel import one_blas_thread


class Listed(NamedTuple):
    """Picks, with the words that go with them. Few words serve many, so each is given once."""

    picks: Picks
    genres: Sequence[str | None]  # of each of `picks.subsets`; the first, None, is all genres
    reasons: Indices  # for each pick, a place in `phrases`, or -1
    phrases: Sequence[str]  # whom a film shares with its `because`, or else its standing
    forecasts: Sequence[tuple[Indices, Forecasts]] = ()  # with the members whose they are


class Block(NamedTuple):
    """Some of the members."""

    users: Indices
    histories: Histories
    excluded: Ratings  # the films of their histories, and those that may be

    def of(self, some: Indices) -> "Block":
        return Block(self.users[some], self.histories.of_users(some), self.excluded.of_users(some))


Mapper = Callable[[Callable[[Block], Listed], Iterable[Block]], Iterable[Listed]]


class PersonalLists:
    """No list but a watchlist holds a film of its member's history, or one that may be."""

    def __init__(
        self,
        model: Model,
        training: Training,
        perhaps_seen: Ratings,
        library: Library | None = None,
    ) -> None:
        histories, self._progress = training.histories, training.progress
        excluded = histories.feedback.joined(perhaps_seen)
        self._members = Block(np.arange(len(histories)), histories, excluded)
        self._ranker = _Ranker(model, training, library)
        self.rules = self._ranker.rules

    def top_lists(self, order: Indices | None = None, mapper: Mapper = map) -> Iterator[Listed]:
        """Those of a block of members at a time, in this `order` or else in their own."""
        order = self._members.users if order is None else order
        runs = blocks(len(order), max(len(self._ranker.pool), POOL_FILMS))  # enough to share out
        lists = mapper(self._ranker.top_lists, (self._members.of(order[run]) for run in runs))
        return self._progress.track(lists, "Making lists", len(runs))

    def watchlists(self) -> Iterator[Listed]:
        """Every film of each member's watchlist, best first."""
        wanted = self._members.histories.watchlists
        having, films = np.flatnonzero(wanted.user_counts), np.flatnonzero(wanted.film_counts)
        for run in blocks(len(having), wanted.n_films):
            yield self._ranker.watchlists(self._members.of(having[run]), films)


class _Ranker:
    """It keeps none of the training's histories, so that it is quick to send to another process."""

    def __init__(self, model: Model, training: Training, library: Library | None) -> None:
        self._model, self._library, self._viewers = model, library, training.viewers
        films, held = training.films, library.held if library else None
        self.rules = Rules.of(training, held) if model.CAUTIOUS else None
        self._keeps_forecasts = len(training.histories) <= MOST_FORECASTS
        # Only the default model goes by credits, so only there are they a reason.
        self._credits = [credits_of(film) if model.CAUTIOUS else () for film in films]
        self._sitelinks = np.array([film.sitelinks for film in films], np.int32)
        self._standings = Standings.for_members(films, training.histories.seen, self._viewers)
        self._known_standings: dict[int, str] = {}

        genres = films_by_genre(films)
        self._genres, self._by_genre = [*genres], [*genres.values()]
        offered = self._by_genre if held is None else [it[held[it]] for it in self._by_genre]
        self.pool = training.pool if held is None else offered[0]
        self._subsets = [np.flatnonzero(np.isin(self.pool, some)) for some in offered]
        # Only a list of which the pool leaves some films out can be short for that reason.
        self._partial = [len(a) < len(b) for a, b in zip(self._subsets, offered, strict=True)]

    def top_lists(self, block: Block) -> Listed:
        with one_blas_thread():
            picks, scores = self._best(block, self.pool, self._subsets)
            listed = self._described(block, self._filled(block, picks), scores)
            if not self._keeps_forecasts:
                return listed
            return listed._replace(forecasts=[*self._forecasts(block, scores)])

    def watchlists(self, block: Block, films: Indices) -> Listed:
        """`films` are those that any of them wants."""
        scores = self._model.score(block.histories, films)
        wanted = block.histories.watchlists.holds(films)
        picks = rank(scores, films, wanted, self.rules, count=len(films))
        return self._described(block, picks, scores)

    def _best(
        self, block: Block, films: Indices, subsets: Sequence[Indices]
    ) -> tuple[Picks, Scores]:
        scores = self._model.score(block.histories, films)
        placed, allowed = self._open_to(block, films, scores)
        return rank(placed, films, allowed, self.rules, [None, *subsets[1:]]), scores

    def _filled(self, block: Block, picks: Picks) -> Picks:
        """With lists from the whole catalogue for those who have a short one from the pool."""
        lengths = np.zeros((len(block.users), len(self._partial)), int)
        lengths[picks.users, picks.subsets] = picks.ranks
        is_short = lengths[:, self._partial].min(axis=1, initial=LIST_LENGTH) < LIST_LENGTH
        if not is_short.any():
            return picks
        short, films = np.flatnonzero(is_short), self._by_genre[0]
        parts = [picks.where(~is_short[picks.users])]
        for some in (short[run] for run in blocks(len(short), len(films))):
            theirs, _ = self._best(block.of(some), films, self._by_genre)
            parts.append(theirs._replace(users=some[theirs.users]))
        picks = Picks(*map(np.concatenate, zip(*parts, strict=True)))
        return picks.where(np.argsort(picks.users, kind="stable"))

    def _forecasts(self, block: Block, of_pool: Scores) -> Iterator[tuple[Indices, Forecasts]]:
        """They cover the whole catalogue, so that any film can be asked about."""
        films = self._by_genre[0]
        is_whole = len(self.pool) == len(films)
        for some in [block] if is_whole else map(block.of, blocks(len(block.users), len(films))):
            scores = of_pool if is_whole else self._model.score(some.histories, films)
            scores, allowed = self._open_to(some, films, scores)
            yield some.users, forecasts_of(scores, some.histories, allowed, self.rules)

    def _open_to(self, block: Block, films: Indices, scores: Scores) -> tuple[Scores, Mask]:
        """The scores to rank these films by, and which of them each user may be offered."""
        allowed = ~block.excluded.holds(films)
        votes, sitelinks = self._viewers[films], self._sitelinks[films]
        if self._library is None:
            scores = with_unrated_lifted(scores, allowed, votes, sitelinks, self.rules, False)
            return scores, allowed
        allowed &= self._library.held[films]
        keys = pair_keys(block.excluded.user_keys[:, None], block.excluded.film_keys[films])
        waiting, newest = allowed & (votes == 0), self._library.newest[films]
        in_turn = partial(merits_in_turn, waiting=waiting, newest=newest, keys=keys)
        scores = with_unrated_lifted(scores, allowed, votes, sitelinks, self.rules, True, in_turn)
        return scores, allowed

    def _described(self, block: Block, picks: Picks, scores: Scores) -> Listed:
        """With each pick's words, and its user as the build numbers them."""
        reasons, bare = np.full(len(picks.films), -1), picks.because == NO_FILM
        phrases: list[str] = []
        if scores.because:
            phrases, reasons[bare] = self._standings_of(picks.films[bare], picks.subsets[bare])
        if any(self._credits):
            credits = map(self._shared_credit, picks.films.tolist(), picks.because.tolist())
            shared = {pick: credit for pick, credit in enumerate(credits) if credit}
            reasons[[*shared]] = len(phrases) + np.arange(len(shared))
            phrases += shared.values()
        stars = np.where(block.histories.rates[picks.users], picks.stars, np.nan)
        picks = picks._replace(users=block.users[picks.users], stars=stars)
        return Listed(picks, self._genres, reasons, phrases)

    def _standings_of(self, films: Indices, subsets: Indices) -> tuple[list[str], Indices]:
        """And each pick's place among them. A film in many users' lists is described once."""
        lists, known = len(self._genres), self._known_standings
        distinct, places = np.unique(films * lists + subsets, return_inverse=True)
        keys = distinct.tolist()
        for key in filterfalse(known.__contains__, keys):
            known[key] = self._standing(key // lists, self._genres[key % lists])
        return [known[key] for key in keys], places

    def _standing(self, film: int, genre: str | None) -> str:
        """A held film with few viewers may be a famous one that the ratings are too old for."""
        library = self._library
        if library and library.held[film] and not self._standings.acclaim(film, genre):
            is_new = library.newest[film] and library.dated[film]
            return "New in the library" if is_new else "From the library"
        return self._standings.of(film, genre)

    def _shared_credit(self, film: int, liked: int) -> str | None:
        theirs = () if liked == NO_FILM else self._credits[liked]
        return next((it for it in self._credits[film] if it in theirs), None)
