"""Nightreel turns film ratings into a recommendation website that needs no server.

    nightreel.build("club", data="exports/", members="friends")
    with nightreel.open("club") as films:
        films.recommend("ann", genre="Comedy", count=50)

    films = nightreel.fit(ratings, catalogue)  # the same methods, from DataFrames, with no site

They print nothing, and raise NightreelError. Each name is imported when it is first used.
"""

from importlib import import_module

from nightreel.errors import NightreelError

TYPE_CHECKING = False  # as `typing` has it, which takes longer to import than all of this
if TYPE_CHECKING:
    from nightreel.api import fit, open
    from nightreel.domain.ratings import Histories
    from nightreel.job.build import build
    from nightreel.models.base import Model, Scores, Training
    from nightreel.reader.recommender import Recommender

__version__ = "0.3.0"
__all__ = [
    "Histories",
    "Model",
    "NightreelError",
    "Recommender",
    "Scores",
    "Training",
    "build",
    "fit",
    "open",
]

LIST_LENGTH = 20  # of every list that a build stores: a user's, a genre's and a film's
CLUB_SIZE = 100  # fewer members are a club, in which they may all know each other
MIN_RATERS = 5  # for a mean to be compared with, or to be published among private members

_HOMES = {
    "build": "job.build",
    "open": "api",
    "fit": "api",
    "Recommender": "reader.recommender",
    "Histories": "domain.ratings",
    **dict.fromkeys(("Model", "Scores", "Training"), "models.base"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'nightreel' has no attribute {name!r}")
    return getattr(import_module(f"nightreel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
