"""A page for each film."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, pairwise, starmap

from markupsafe import Markup

from nightreel.domain.paths import film_page
from nightreel.domain.titles import dated_title
from nightreel.pages.assets import File
from nightreel.pages.cards import PARTS_KEPT, ListedFilm, as_html
from nightreel.pages.context import Site, root_of
from nightreel.pages.figures import histogram
from nightreel.store.sql import statements

SQL = statements("pages/sql/films")

ROOT = root_of(film_page("any"))
NO_DETAILS = (None,) * 7


class FilmPage:
    """Draws a film's page, and keeps the parts that other films will share."""

    def __init__(self, site: Site) -> None:
        def shared(name: str) -> Callable[..., str]:
            return lru_cache(PARTS_KEPT)(site.macro("film-parts.html", name))

        self.site = site
        self.year, self.genres, self.person = map(shared, ("year", "genres", "person"))
        # Most films have a rating or two, and so the same figures as hundreds of others.
        self.verdict = lru_cache(PARTS_KEPT)(self._verdict)
        self.similar_item = lru_cache(PARTS_KEPT)(self._similar_item)
        self.namesakes = Counter((film.title, film.year) for film in site.films.values())
        bins = [rating for (rating,) in site.rows(SQL["histogram_bins"])]
        # In a large catalogue few films have any of these, and each query counts.
        self.detailed, self.credited, self.tagged = (
            {*chain(*site.rows(SQL[it]))} for it in ("detailed", "credited", "tagged")
        )
        self.step = min([site.scale.star, *(high - low for low, high in pairwise(bins))])

    def __call__(self, path: str, film: ListedFilm) -> File:
        site, root = self.site, ROOT
        [details] = site.rows(SQL["details"], film.id) if film.id in self.detailed else [NO_DETAILS]
        other_titles, tagline, plot, series, language, members_count, members_mean = details
        credits = defaultdict(list)
        for role, name in site.rows(SQL["credits"], film.id) if film.id in self.credited else ():
            credits[role].append(name)
        similar = starmap(self.similar_item, site.rows(SQL["similar"], film.id))
        counts = tuple(site.rows(SQL["histogram"], film.id)) if film.votes else ()
        tags = site.rows(SQL["tags"], film.id) if film.id in self.tagged else ()
        return site.page(
            path,
            "film.html",
            film=film,
            name=self._name(film),
            year=self.year(film.year, site.decades[film.decade].page, root) if film.decade else "",
            genres=self.genres(tuple(film.genres), root) if film.genres else "",
            verdict=self.verdict(film.votes, film.mean, film.weighted, film.tier, counts),
            members_count=members_count,
            members_mean=members_mean,
            other_titles=json.loads(other_titles) if other_titles else [],
            tagline=tagline,
            plot=plot,
            series=series,
            language=language,
            tmdb_id=film.tmdb_id,
            directors=self._people(credits["director"], root),
            cast=self._people(credits["cast"], root),
            companies=", ".join(credits["company"]),
            keywords=" · ".join(credits["keyword"]),
            tags=" · ".join(chain(*tags)),
            similar=Markup("\n".join(similar)),
        )

    def _name(self, film: ListedFilm) -> str:
        """One that no other film's page has."""
        name = dated_title(film.title, film.year)
        return name if self.namesakes[film.title, film.year] == 1 else f"{name}, film {film.id}"

    def _similar_item(self, film_id: str, reason: str) -> str:
        return f"<li>{self.site.cards(ROOT).cover(film_id)}<p>{as_html(reason)}</p></li>"

    def _people(self, names: list[str], root: str) -> str:
        return Markup(", ".join([self.person(name, root) for name in names])) if names else ""

    def _verdict(
        self,
        votes: int | None,
        mean: float | None,
        weighted: float | None,
        tier: str | None,
        counts: tuple[tuple[float, int], ...],
    ) -> str:
        bins = histogram(counts, self.site.scale, self.step) if counts else None
        return self.site.macro("film-parts.html", "verdict")(votes, mean, weighted, tier, bins)
