"""A page for each film."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from markupsafe import Markup, escape

from generator.pages.assets import File
from generator.pages.context import Site, root_of
from generator.pages.figures import histogram
from generator.pages.queries import queries
from generator.progress import Progress

SQL = queries("films")


def film_pages(site: Site, progress: Progress) -> Iterator[File]:
    query = site.db.execute
    draw = site.macro("figures.html", "histogram")
    bins = [rating for (rating,) in query(SQL["histogram_bins"])]
    step = min((high - low for low, high in pairwise(bins)), default=site.scale.high / 10)
    namesakes = Counter((film.title, film.year) for film in site.films.values())
    escaped = cache(escape)

    # Most films have a few ratings, and so share their histogram with many others.
    @lru_cache(maxsize=4096)
    def drawn(counts: tuple[tuple[float, int], ...]) -> str:
        return draw(histogram(counts, site.scale, step)) if counts else ""

    pages = {film.page: film for film in site.films.values() if film.page}
    for path, film in progress.track(pages.items(), "Drawing film pages"):
        key = (film.id,)
        cover = site.cards(root_of(path)).cover
        other_titles, tagline, plot, series, tmdb_id = query(SQL["details"], key).fetchone()
        credits = defaultdict(list)
        for role, name in query(SQL["credits"], key):
            credits[role].append(name)
        similar = [
            f"<li>{cover(other)!s}<p>{escaped(reason)!s}</p></li>"
            for other, reason in query(SQL["similar"], key)
        ]
        name = f"{film.title} ({film.year})" if film.year else film.title
        yield site.page(
            path,
            "film.html",
            film=film,
            name=name if namesakes[film.title, film.year] == 1 else f"{name}, film {film.id}",
            other_titles=json.loads(other_titles),
            tagline=tagline,
            plot=plot,
            series=series,
            tmdb_id=tmdb_id,
            directors=credits["director"],
            cast=credits["cast"],
            companies=credits["company"],
            keywords=credits["keyword"],
            tags=[tag for (tag,) in query(SQL["tags"], key)],
            histogram=drawn(tuple(map(tuple, query(SQL["histogram"], key)))),
            similar=Markup("\n".join(similar)),
        )
