"""What a build with private members may learn from them, and publish.

A prediction, figure, tag or vector that is drawn from a handful of ratings can tell who gave them.
So a film counts in the model from three members up, and has published figures from five raters up.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nightreel import CLUB_SIZE, MIN_RATERS
from nightreel.domain.film import Film
from nightreel.domain.ratings import Histories, Ratings
from nightreel.domain.scale import WATCHED
from nightreel.numeric.arrays import Mask

FEWEST_WITNESSES = 3  # members, before what they did with a film may reach anyone else
MEMBERS_PER_FACTOR = 12
FEWEST_PUBLIC_FACTORS, MOST_PUBLIC_FACTORS = 8, 64


def shared_histories(histories: Histories) -> Histories:
    """The part of private members' histories that a model may be fitted on.

    Each entry says only as much as three members do of its film. Stars count once three have rated
    it. Until then a rating is a plain viewing, if three have seen the film; or else a wish to see
    it, if three have it in their histories at all; or else nothing.
    """
    ratings, seen, feedback = histories.ratings, histories.seen, histories.feedback
    is_rated, is_seen, is_known = (
        part.film_counts >= FEWEST_WITNESSES for part in (ratings, seen, feedback)
    )

    def among(entries: Ratings, films: Mask, stars: float | None = None) -> Ratings:
        kept = entries.where(films[entries.films])
        return kept if stars is None else replace(kept, stars=np.full_like(kept.stars, stars))

    return Histories(
        among(ratings, is_rated),
        among(histories.watched, is_rated).joined(among(seen, is_seen & ~is_rated, WATCHED)),
        among(histories.watchlists, is_known).joined(among(seen, is_known & ~is_seen, 0)),
        histories.rates,
    )


def publishable(ratings: Ratings, private: bool) -> Mask:
    """The films of which anything drawn from their ratings or tags may be published."""
    return ratings.film_counts >= (MIN_RATERS if private else 0)


def without_withheld_tags(films: Sequence[Film], shown: Mask) -> list[Film]:
    return [
        film._replace(tags=()) if film.tags and not ok else film
        for film, ok in zip(films, shown, strict=True)
    ]


def publishes_quality(private: bool, members: int) -> bool:
    """Whether hold-out figures and training curves are shown. In a club, one rating moves them."""
    return not private or members >= CLUB_SIZE


def public_factors(ratings: Ratings) -> int:
    """How many factors of these private members' tastes may be published, as film vectors.

    With nearly a factor for each member, the vectors can be unmixed into the members' own likes.
    A few heavy raters draw factors to themselves, so members count by their effective number.
    """
    counts = ratings.user_counts.astype(float)
    members = counts.sum() ** 2 / max(counts @ counts, 1)
    factors = min(int(members / MEMBERS_PER_FACTOR), MOST_PUBLIC_FACTORS)
    return factors if factors >= FEWEST_PUBLIC_FACTORS else 0
