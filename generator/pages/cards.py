"""Each film's fragments of HTML, rendered once and then joined into thousands of lists."""

from collections.abc import Callable
from functools import cache, lru_cache

from jinja2.runtime import Macro
from markupsafe import escape

from generator.pages.catalogue import ListedFilm


@lru_cache(maxsize=4096)
def as_html(reason: str) -> str:
    return str(escape(reason))


class Cards:
    """The macros of `cards.html` by film id, for the pages that reach the top by `root`."""

    def __init__(
        self, macros: Callable[[str, str], Macro], films: dict[str, ListedFilm], root: str
    ) -> None:
        def once(name: str) -> Callable[[str], str]:
            macro = macros("cards.html", name)
            return cache(lambda film_id: str(macro(films[film_id], root)))

        self.cover = once("cover")
        self.heading = once("heading")
        self.link = once("link")
