"""The signals that the default model blends. Each scores every film for any history.

Evidence can be traced to single ratings, and so gives reasons:
    taste               the ranking factorisation; in a club, as far as no background knows better
    audience            EASE, from the user's films in proportion to their stars
    title               films named like those that the user liked: mostly the rest of a series
    metadata            films that share people, keywords or a plot with those that they liked most
    just seen           what people rated soon after the user's last two or three films
    recent              the same for the films that the user liked lately
    together            what people logged just before or after the films that the user liked
    background taste    the background's ranking factorisation
    background audience the background's EASE, from the films that the user liked
    background recent   the same from their latest films

Context comes from the history as a whole, or is the same for everyone:
    stars               the rating factorisation
    genre               how much more than usual the user watches the film's genres
    era                 the same for the film's era, among what they watched lately
    keeping up          the same for recent films as against older ones
    year                the same for its very year: whether they kept up with that year's films
    sequel              whether it continues a series, which evidence must then make up for
    described           whether the film has metadata, so that one with none is not passed over
    popularity          how many people have seen the film
    liked               how many users liked it
    renown              how widely Wikipedia covers a recent film, which few have had time to see
    fresh               how new the film is at the date of the user's latest rating
    talked about        that, times how many users liked it
    unreleased          whether it came out after the last thing that the user saw
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from nightreel.domain.film import Film
from nightreel.domain.ratings import NO_DATE, Histories, Ratings
from nightreel.domain.scale import LIKED
from nightreel.domain.shelves import recent_films
from nightreel.models.background import BackgroundModel
from nightreel.models.base import Training
from nightreel.models.default.forms import ItemBased, LowRank, Signal
from nightreel.models.default.stars import StarModel
from nightreel.models.factorisation.implicit import FULL_LIKING, FilmFactors, liking
from nightreel.models.features import (
    CINEMA_YEARS,
    YEAR,
    SharedGenres,
    era_bands,
    genre_flags,
    last_times,
    popularity,
    rating_ages,
    release_years,
    unit_rows,
)
from nightreel.models.item_similarity import (
    NEIGHBOURS,
    ease_weights,
    sequence_similarity,
    strongest,
)
from nightreel.models.kinship import Kinship
from nightreel.numeric.arrays import Floats, Indices, Mask, Sparse

TRAITS = "sequel", "described", "popularity", "liked", "renown"  # the same for everyone
EASE_FILMS = 2000  # bounds the one dense films x films array
# A film is freshest if it came out LEAD years after a user's latest rating, since what they watch
# next lies ahead of that. Its freshness falls to 1/e in FRESH_YEARS either side.
LEAD, FRESH_YEARS = 0.3, 1.2
LAPSED_YEARS = 2  # someone who has only watched for this long has given up rating
FAME_DISCOUNT, USUAL_DISCOUNT = 0.3, 0.7  # powers; see `_by_metadata`
KINSHIP_FACTORS = 64
FEW_VIEWERS = 20  # of the most seen film; see `kinship`
# About how many of the members' entries it takes to rival a background on a film that it knows.
# Of five members' entries, a private build may learn from only about a sixth.
RIVAL_ENTRIES = 8000
USUAL_WIKIS = 33  # the number of Wikipedia articles at which a film's renown is 0
USUAL_RATINGS = 8  # ratings' worth of belief that a user watches what is usual


@dataclass(frozen=True)
class Affinity:
    """For each kind of film, the log of its share of a user's films over its usual share."""

    kinds: Floats  # films x kinds; each row adds up to 1, or 0
    usual: Floats

    @classmethod
    def fit(cls, kinds: Floats, exposure: Floats | Indices) -> Self:
        """`exposure` says how much each film counts towards what is usual."""
        kinds = kinds / np.maximum(kinds.sum(axis=1, keepdims=True), 1e-12)
        totals = exposure.astype(np.float32) @ kinds
        return cls(kinds, totals / max(float(totals.sum()), 1e-12) + 1e-4)

    def signal(self, weights: Sparse) -> LowRank:
        own = weights @ self.kinds
        # The total leaves out `usual`, or a kind that only a private film has would move it.
        totals = own.sum(axis=1, keepdims=True) + USUAL_RATINGS
        shares = (own + USUAL_RATINGS * self.usual) / totals
        return LowRank(np.log(shares / self.usual), self.kinds)


@dataclass(frozen=True)
class Signals:
    """All that the signals know of the films."""

    taste: FilmFactors
    backing: Floats  # how far the members' entries count for each film, from 0 to 1
    trust: Floats  # the share of its score by `taste` that each film keeps
    stars: StarModel
    ease: Sparse
    title: Sparse
    metadata: Sparse
    sequence: Sparse
    genre: Affinity
    era: Affinity
    recency: Affinity
    traits: Floats  # films x TRAITS
    viewers: Indices
    likes: Indices
    public_films: int
    years: Floats
    latest: int  # the latest date in any history, which stands in for that of an undated one
    background: BackgroundModel | None

    @classmethod
    def fit(cls, training: Training, metadata: Sparse) -> Self:
        histories, films, background = training.histories, training.films, training.background
        feedback, seen, crowd = histories.feedback, histories.seen, training.crowding
        flags, public, viewers = genre_flags(films), len(training.public_films), training.viewers
        years, likes = release_years(films), seen.film_sums(seen.stars >= LIKED).astype(int)
        ignorance = background.ignorance if background else np.ones(len(films), np.float32)
        # For a film that no background has, what the members did is all that there is to go by.
        backing = np.where(ignorance < 1, np.tanh(len(feedback) / RIVAL_ENTRIES), 1).astype("f")
        # A club's own habits are no yardstick for its members', so there the catalogue is.
        habits = feedback.film_sums(liking(feedback.stars))
        usual = crowd * habits / max(habits.sum(), 1)
        usual[:public] += (1 - crowd) / max(public, 1)
        recent = recent_films(films, np.arange(len(films)) < public)
        traits: dict[str, Floats | Mask] = {
            "sequel": _sequels(training.lineage.series, years, public),
            "described": np.diff(metadata.indptr) > 0,
            "popularity": popularity(viewers),
            "liked": backing * popularity(likes),
            "renown": _renown(films, recent),
        }
        ease = ease_weights(feedback, np.ones_like(feedback.stars), EASE_FILMS, NEIGHBOURS)
        return cls(
            taste=training.taste,
            backing=backing,
            trust=backing * (crowd + (1 - crowd) * ignorance),
            stars=StarModel.fit(training),
            ease=csr_array(ease @ diags_array(backing)),
            title=training.lineage.title_links[0],
            metadata=metadata,
            # People rate unrelated films in one sitting, and those would make absurd reasons.
            sequence=SharedGenres(unit_rows(flags)).favour(sequence_similarity(feedback), 0.5),
            genre=Affinity.fit(flags, usual),
            era=Affinity.fit(era_bands(films, 5), usual),
            recency=Affinity.fit(np.array([recent, ~recent], np.float32).T, usual),
            traits=np.column_stack([traits[name] for name in TRAITS]),
            viewers=viewers,
            likes=likes,
            public_films=public,
            years=years,
            latest=int(seen.times.max(initial=NO_DATE)),
            background=background,
        )

    def fold_in(self, histories: Histories) -> dict[str, Signal]:
        """Each signal for these histories, but those for which the build has no data."""
        ages = rating_ages(histories.feedback)
        return {**self._evidence(histories.feedback, ages), **self._context(histories, ages)}

    def _evidence(self, feedback: Ratings, ages: Floats) -> dict[str, Signal]:
        stars, liked = feedback.stars, liking(feedback.stars)

        def item_based(weights: Floats, similarity: Sparse) -> ItemBased:
            # Divide by the square root of each user's total weight, so that light and heavy raters
            # get scores of the same size.
            roots = np.sqrt(np.bincount(feedback.users, weights, feedback.n_users) + 1)
            return ItemBased(feedback.matrix(weights / roots[feedback.users]), similarity)

        signals: dict[str, Signal] = {
            "taste": _taste(self.taste, feedback)._replace(films=self._trusted_factors),
            "audience": item_based(stars / FULL_LIKING, self.ease),
            "title": item_based(liked, self.title),
        }
        if self.metadata.nnz:
            signals["metadata"] = item_based(liked**2, self._by_metadata)
        if self.sequence.nnz:
            signals["just seen"] = item_based(_bearable(stars) * _fading(ages, 2), self.sequence)
            signals["recent"] = item_based(liked * _fading(ages, 8), self.sequence)
            signals["together"] = item_based(liked, self._together)
        if others := self.background:
            signals["background taste"] = _taste(others.audience.taste, feedback)
            signals["background audience"] = item_based(liked * (stars >= LIKED), others.ease)
            signals["background recent"] = item_based(liked * _fading(ages, 60), others.ease)
        return signals

    def _context(self, histories: Histories, ages: Floats) -> dict[str, LowRank]:
        feedback, year = histories.feedback, self._year
        last_seen = self._last_year(histories.seen)
        last_rated = np.fmax(self._last_year(histories.ratings), last_seen - LAPSED_YEARS)
        releases = CINEMA_YEARS + 0.5  # taken to be in the middle of their year
        distances = np.nan_to_num(abs(last_rated[:, None] + LEAD - releases), nan=np.inf)
        fresh = _fading(distances, FRESH_YEARS).astype(np.float32)
        lately = feedback.matrix(_fading(ages, 60))

        signals = {
            "stars": LowRank(self.stars.fold_in(histories.ratings), self.stars.films),
            "genre": self.genre.signal(feedback.matrix(liking(feedback.stars))),
            "era": self.era.signal(lately),
            "keeping up": self.recency.signal(lately),
            "year": year.signal(feedback.matrix(np.ones_like(feedback.stars))),
            "fresh": LowRank(fresh, year.kinds),
            "talked about": LowRank(fresh, self._likes_by_year),
            "unreleased": LowRank((releases > last_seen[:, None] + 0.4).astype("f"), year.kinds),
        }
        for name, row in zip(TRAITS, np.eye(len(TRAITS), dtype=np.float32), strict=True):
            signals[name] = LowRank(np.tile(row, (len(histories), 1)), self.traits)
        return signals

    @cached_property
    def kinship(self) -> Kinship:
        """By the background's audience, where there is one."""
        taste, raters = self.taste, self.viewers
        if self.background:
            taste, raters = self.background.audience.taste, self.background.audience.counts
        elif raters.max() < FEW_VIEWERS:
            # Films that the same few members saw need have nothing else in common.
            raters = np.zeros_like(raters)
        return Kinship(taste.films[:, :KINSHIP_FACTORS], raters, self.genre.kinds)

    @cached_property
    def _trusted_factors(self) -> Floats:
        return self.taste.films * self.trust[:, None]

    @cached_property
    def _by_metadata(self) -> Sparse:
        """Discount popular films, and films that resemble many, as inverse document frequency
        does: having seen one says little about a user's taste."""
        viewers = self.viewers.astype(np.float32) + 1
        similarity = diags_array(viewers**-FAME_DISCOUNT) @ self.metadata
        viewers[self.public_films :] = 0
        usual = viewers @ similarity
        usual *= viewers[usual > 0].sum() / max(viewers @ usual, 1e-12)  # 1 for a typical film
        return csr_array(similarity @ diags_array((usual + 0.2) ** -USUAL_DISCOUNT))

    @cached_property
    def _together(self) -> Sparse:
        """Pruned again, since thousands of films lead to each famous one."""
        both_ways = strongest(csr_array(self.sequence + self.sequence.T))
        return csr_array(both_ways @ diags_array(self.backing))

    @cached_property
    def _year(self) -> Affinity:
        """It is not stored with the model, since it has a column for each year of cinema."""
        exposure = self.likes + 0.1 * (np.arange(len(self.likes)) < self.public_films)
        return Affinity.fit((self.years[:, None] == CINEMA_YEARS).astype(np.float32), exposure)

    @cached_property
    def _likes_by_year(self) -> Floats:
        return self._year.kinds * (self.backing * popularity(self.likes))[:, None]

    def _last_year(self, ratings: Ratings) -> Floats:
        """The date of each user's latest entry, as a year and its fraction, or else NaN."""
        latest = last_times(ratings)
        latest[latest == NO_DATE] = self.latest
        return np.where(latest == NO_DATE, np.nan, 1970 + latest / YEAR)


def _sequels(series: Indices, years: Floats, public: int) -> Mask:
    """The films that came out after the first `public` film of their series."""
    firsts = np.full(len(series), np.inf)
    np.fmin.at(firsts, series[:public], years[:public])
    later: Mask = years > firsts[series]
    return later


def _renown(films: Sequence[Film], recent: Mask) -> Floats:
    """0 where it is not known, so that a film does not sink for want of facts."""
    wikis = np.array([max(film.fame, film.sitelinks) for film in films], np.float32)
    return np.where(recent & (wikis > 0), np.log((wikis + 1) / USUAL_WIKIS), 0)


def _taste(factors: FilmFactors, feedback: Ratings) -> LowRank:
    folded = factors.fold_in(feedback, liking(feedback.stars))
    roots = np.sqrt(feedback.user_counts + 1, dtype=np.float32)

    def terms(some: Ratings) -> Floats:
        return factors.terms(folded, some, liking(some.stars) / roots[some.users])

    return LowRank(folded.users / roots[:, None], factors.films, terms)


def _bearable(stars: Floats) -> Floats:
    """1 unless the film was disliked: nobody wants the sequel to a film they hated."""
    return ((stars - 1) / 2.5).clip(0, 1)


def _fading(ages: Floats, span: float) -> Floats:
    """It falls to 1/e over the `span`, and is cut off at four, to keep the weights sparse."""
    return np.where(ages < 4 * span, np.exp(-ages / span), 0)
