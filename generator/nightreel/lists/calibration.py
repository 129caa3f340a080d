"""Make the mix of a member's picks follow the mix of what they have seen.

The most likely films are mostly the famous ones, so a list by score alone is much the same for
everyone. After Steck (2018), the top list is chosen for its mix as well as its scores. Only the
films that must enter or leave it get new scores, and they stop at its edge: moving them further
costs accuracy, and every list of a member's can still be read from one order.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nightreel import LIST_LENGTH
from nightreel.domain.ratings import Histories, Ratings
from nightreel.domain.shelves import BEST_KNOWN, recent_films
from nightreel.lists.ranking import NUDGE
from nightreel.models.base import Training
from nightreel.models.features import last_times, rating_ages
from nightreel.models.series import group_numbers
from nightreel.numeric.arrays import Floats, Indices, Mask, places_in_groups, top

LATELY = 100  # films of a member's history
DOUBT = 2  # films' worth of belief that their mix is another, so that a few films bind nobody
HEAD = 200  # of a member's best films, from which their top list is chosen
MOST_OF_A_GROUP = 4  # films by one director, or of one series
# How many points of a score one pick may give up for the mix.
RECENT_WORTH, FAMOUS_WORTH = 0.7, 1.5
# Famous films really are the likeliest, so the picks may have this many times their share of a
# member's ratings. All of those count, since the last hundred alone cost accuracy.
FAMOUS_EXCESS = 3


@dataclass(frozen=True)
class Calibration:
    """Each array has an entry for every film."""

    recent: Mask
    famous: Mask  # the most seen
    # A number that films share, in a row each for first director, series and opening of the title.
    groups: Indices

    @classmethod
    def fit(cls, training: Training, offered: Mask) -> Self:
        viewers = training.public_viewers
        places = np.argsort(np.lexsort((training.ratings.film_keys, -viewers)))
        directors = group_numbers(["".join(film.directors[:1]) for film in training.films])
        return cls(
            recent=recent_films(training.films, offered),
            famous=(places < BEST_KNOWN) & (viewers > 0),
            groups=np.array([directors, training.lineage.series, training.lineage.openings]),
        )

    def adjusted(self, values: Floats, films: Indices, eligible: Mask, people: Histories) -> Floats:
        """New scores of these `films` for these `people`.

        Only the `eligible` films count towards a person's mix, since no other will head a list.
        """
        users, ranks, columns = top(np.where(eligible, values, -np.inf), HEAD)
        scores, head, nudges = values[users, columns], films[columns], NUDGE * ranks / HEAD

        def lowest(among: Mask) -> Floats:
            """For each film of the head, the lowest score that its user has among those."""
            found = np.full(len(values), np.inf, values.dtype)
            np.minimum.at(found, users[among], scores[among])
            return found[users]

        # The surplus of a director or series goes to the end of the head, and so off the shelves.
        # Where a list cannot be filled without it, it follows all the other picks.
        groups = users * len(self.recent) + self.groups[:, head]
        is_surplus = np.max([*map(places_in_groups, groups)], axis=0) >= MOST_OF_A_GROUP
        edges = lowest(ranks <= LIST_LENGTH) - nudges - NUDGE * is_surplus
        scores = np.where(is_surplus, lowest(ranks > 0) - 2 * NUDGE - nudges, scores)

        merits = scores + self._bonuses(users, head, ~is_surplus, people)
        is_chosen = np.empty(len(users), bool)
        is_chosen[np.lexsort((-merits, is_surplus, users))] = ranks <= LIST_LENGTH
        values = values.copy()
        values[users, columns] = np.where(
            is_chosen, np.maximum(scores, edges), np.minimum(scores, edges - NUDGE)
        )
        return values

    def _bonuses(self, users: Indices, films: Indices, counted: Mask, people: Histories) -> Floats:
        """What each film adds to its user's mix. The pairs are in order of user and then of rank.

        A user's best few films of a kind are wanted, as many as make up their own share of it, and
        any more are not.
        """
        firsts = np.searchsorted(users, users)

        def turns(kind: Mask) -> Indices:
            """1 for a user's best film of the kind, 2 for their next, and 0 for any other."""
            is_one = kind[films] & counted
            totals = is_one.cumsum()
            numbers: Indices = is_one * (totals - (totals - is_one)[firsts])
            return numbers

        def due(counts: Indices, history: Ratings) -> Floats:
            """How many of each user's picks match these counts among the films of a history."""
            return np.rint(LIST_LENGTH * counts / (history.user_counts + DOUBT))[users]

        lately, rated = latest_films(people), people.ratings
        own_recent = np.bincount(lately.users, self.recent[lately.films], len(people))
        own_famous = np.bincount(rated.users, self.famous[rated.films], len(people))
        recent = turns(self.recent)
        is_wanted = (recent > 0) & (recent <= due(own_recent, lately))
        is_unwanted = recent > due(own_recent + DOUBT, lately)
        is_obvious = turns(self.famous) > due(FAMOUS_EXCESS * own_famous + DOUBT, rated)
        losses: Floats = RECENT_WORTH * is_unwanted + FAMOUS_WORTH * is_obvious
        return RECENT_WORTH * is_wanted - losses


def latest_films(people: Histories) -> Ratings:
    """Each person's last LATELY films.

    A film that was only marked as watched counts if it came after their last rating. Before that
    its date says little, since people mark old films in bulk.
    """
    watched = people.watched
    since = watched.where(watched.times >= last_times(people.ratings)[watched.users])
    logged = people.ratings.joined(since)
    return logged.where(rating_ages(logged) < LATELY)
