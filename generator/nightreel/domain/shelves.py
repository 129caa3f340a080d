"""Which films are recent, well known or deep cuts. Only what is published of a film counts."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from nightreel import LIST_LENGTH
from nightreel.domain.film import Film
from nightreel.domain.privacy import FEWEST_WITNESSES
from nightreel.numeric.arrays import Indices, Mask

RECENT_YEARS = 3
BEST_KNOWN = 500
CLUB_SHARE = 1 / 3  # of the members; a film that so many have rated is no discovery
EARLY_FAME = 2 / 3  # about how much of its fame a recent film has had time to gather


def recent_films(films: Sequence[Film], listable: Mask) -> Mask:
    """Those of the catalogue's last RECENT_YEARS.

    The catalogue ends where it can still fill a list, so that a few stray years do not count.
    """
    years = np.array([film.year or 0 for film in films])
    last_year = np.sort(years[listable & (years > 0)])[-LIST_LENGTH:].min(initial=10_000)
    recent: Mask = years > last_year - RECENT_YEARS
    return recent


class Shelves(NamedTuple):
    """Each has an entry for every film, and is the column of `films` with the same name."""

    recent: Mask
    deep_cut: Mask
    well_known: Mask

    @classmethod
    def decide(
        cls,
        films: Sequence[Film],
        listable: Mask,
        votes: Indices,
        members_votes: Indices,
        members: int,
    ) -> Self:
        """`votes` are the background's if there is one, and else they are the `members_votes`."""
        recent = recent_films(films, listable)

        # Old ratings cannot tell that a later film is famous, but Wikipedia and a club can.
        ranked = np.sort(votes)[::-1]
        best_known = votes >= max(ranked[:BEST_KNOWN].min(), 1)
        fame = np.array([film.fame for film in films])
        usual_fame = np.median(fame[best_known & (fame > 0)]) if fame[best_known].any() else np.inf
        famous = fame >= usual_fame * np.where(recent, EARLY_FAME, 1)
        famous |= np.array([film.sitelinks > 0 for film in films], bool)
        famous |= members_votes >= max(CLUB_SHARE * members, FEWEST_WITNESSES)

        # The films with this many votes or more hold half of all the ratings.
        many = ranked[ranked.cumsum() >= ranked.sum() / 2].max(initial=FEWEST_WITNESSES)
        may_be_famous = recent & (fame == 0)  # the facts have no record of it yet
        return cls(recent, ~(best_known | famous | may_be_famous), famous | (votes >= many))

    def by_name(self) -> dict[str, Mask]:
        """The shelves that stand beside a top list, as `--shelf` names them."""
        return {"recent": self.recent, "deep-cuts": self.deep_cut}
