"""Where the blend's weights start. They stay near there while there is little to learn from.

What a signal is worth depends on how much evidence stands behind it. Twelve people's factors say
little, and what they all just watched says much; among six hundred it is the other way round. So
each weight is a mix of three, in proportions that move smoothly with the evidence.
"""

from typing import NamedTuple

import numpy as np

from nightreel.models.base import Training


class Prior(NamedTuple):
    """A signal's weight in each kind of build. `benchmarks/club.py --learn` finds a club's."""

    club: float
    club_with_background: float
    crowd: float
    scale: float | None = None  # for evidence, its usual size among a user's likeliest films


PRIORS = {
    "taste": Prior(0.95, 1.15, 1.6, scale=0.012),
    "audience": Prior(0.1, 0.15, 0.3, scale=0.01),
    "title": Prior(0.5, 0.4, 0.2, scale=0.018),
    "metadata": Prior(1.05, 0.9, 0.5, scale=0.024),
    "just seen": Prior(0.05, 0, 0.65, scale=0.003),
    "recent": Prior(0, 0, 0.35, scale=0.003),
    "together": Prior(1.1, 0.15, 0, scale=0.015),
    "background taste": Prior(0, 0.5, 0.3, scale=0.012),
    "background audience": Prior(0, 0.85, 0.3, scale=0.01),
    "background recent": Prior(0, 0.15, 0.1, scale=0.004),
    "stars": Prior(0.55, 0.45, 0.45),
    "genre": Prior(0.6, 0.35, 0.55),
    "era": Prior(0.15, 0.05, 0.25),
    "keeping up": Prior(0.1, 0.35, 0),
    "year": Prior(0.15, 0.1, 0.15),
    "sequel": Prior(-0.4, -0.3, -0.25),
    "described": Prior(-0.4, -0.3, -0.15),
    "popularity": Prior(0, 0.1, 0.2),
    "liked": Prior(0.5, 0.15, -0.1),
    "renown": Prior(0.35, 1, 0),
    "fresh": Prior(0.85, 0.85, 0.9),
    "talked about": Prior(0.3, 0.45, 0),
    "unreleased": Prior(-0.7, -0.55, -1.2),
}
SCALES = {name: prior.scale for name, prior in PRIORS.items() if prior.scale}
# How firmly a weight keeps to its prior; see `Blend.trained`. The hold-out has only each user's
# newest films, so a loose blend would chase those, and forget the rest of what the user likes.
CLUB_STIFFNESS, CROWD_STIFFNESS = 300, 10


def prior_weights(training: Training) -> dict[str, float]:
    """A background counts by its share of all the ratings."""
    others = int(training.background.audience.counts.sum()) if training.background else 0
    borrowed, crowd = others / max(others + len(training.histories.feedback), 1), training.crowding
    shares = [(1 - crowd) * (1 - borrowed), (1 - crowd) * borrowed, crowd]
    return {name: float(np.dot(shares, prior[:3])) for name, prior in PRIORS.items()}


def stiffness(training: Training) -> float:
    return float(CLUB_STIFFNESS * (CROWD_STIFFNESS / CLUB_STIFFNESS) ** training.crowding)
