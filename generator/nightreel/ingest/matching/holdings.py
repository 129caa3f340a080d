"""Find the library's films in the catalogue, add those that it lacks, and date their arrivals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from nightreel.domain.dataset import LIBRARY, Holding, Unmatched
from nightreel.domain.film import Film
from nightreel.domain.resolver import Mention, Resolver, agrees, mention_of
from nightreel.domain.titles import search_key
from nightreel.errors import NightreelError
from nightreel.ingest.catalogue import (
    Films,
    genres_among,
    genres_in_use,
    is_titled_by_id,
    title_as_id,
)
from nightreel.ingest.dataset_in_progress import Draft
from nightreel.ingest.film_details import with_details
from nightreel.ingest.film_lists import with_bare_year
from nightreel.ingest.library.folder import Copy
from nightreel.ingest.library.listing import Listing
from nightreel.ingest.matching.corrections import Corrections
from nightreel.ingest.matching.film_ids import identify
from nightreel.progress import Notes

_WORD = re.compile(r"\w")
Arrival = tuple[str, str, datetime | None]  # a film's id, its name in the library, and when it came


def with_library(
    draft: Draft,
    listing: Listing,
    listed: Films,
    has_catalogue: bool,
    corrections: Corrections,
    earlier_ids: Iterable[str],
    notes: Notes,
) -> Draft:
    """`listed` is the owner's own catalogue, whose ids count before a background's.

    A film that is only an id is kept until `with_named_holdings`, since metadata may name it.
    """
    resolver, by_id = Resolver(draft.films.values()), draft.films | listed
    copies: dict[Mention, list[Copy]] = defaultdict(list)
    for copy in listing.copies:
        copies[_mention_of(copy, by_id, resolver)].append(copy)
    uses = dict.fromkeys(copies, 1)
    found = identify(uses, draft.films, resolver, lambda *_: True, corrections, earlier_ids)
    of_film: dict[str, list[Copy]] = defaultdict(list)
    for mention, film_id in found.ids.items():
        of_film[film_id] += copies[mention]

    def is_understood(film: Film) -> bool:
        """A file with neither a year nor an id may be a home video, which must not be published."""
        if film.id not in found.doubts or film.year or is_titled_by_id(film):
            return True
        is_titled = any(_WORD.search(it.mention.title) for it in of_film[film.id])
        is_identified = bool(film.imdb_id or film.tmdb_id)
        return is_titled and (is_identified or not (listing.is_folder or found.doubts[film.id]))

    own = {id_: film for id_, film in found.films.items() if is_understood(film)}
    unnamed = frozenset(id_ for id_ in own if id_ in found.doubts and is_titled_by_id(own[id_]))
    films = draft.films | own
    doubts = {id_: tuple(filter(films.__contains__, them)) for id_, them in found.doubts.items()}
    strays = tuple(
        Unmatched(LIBRARY, film.title, film.year, doubts[film.id])
        for film in found.films.values()
        if film.id not in films
    )
    held = {film_id: theirs for film_id, theirs in of_film.items() if film_id in films}
    genres = genres_in_use(draft.films)
    films |= {id_: _described(films[id_], theirs, genres) for id_, theirs in held.items()}
    doubts = {
        id_: them
        for id_, them in doubts.items()
        if id_ in films and (them or has_catalogue or id_ in unnamed)
    }

    notes += listing.notes
    notes.tally(len(own) - len(unnamed), "Held films that no catalogue or member has, kept")
    library = {film_id: _holding(theirs) for film_id, theirs in held.items()}
    draft, doubts = draft.moved({}, films), draft.doubts | doubts
    return replace(draft, doubts=doubts, library=library, strays=strays, unnamed=unnamed)


def with_named_holdings(draft: Draft, notes: Notes) -> Draft:
    """Each film that was only an id takes its title and year as its id or, lacking them, goes."""
    films, strays = dict(draft.films), [*draft.strays]
    ids: dict[str, str | None] = {}
    for old_id in sorted(draft.unnamed & films.keys()):
        film = films.pop(old_id)
        if is_titled_by_id(film):
            ids[old_id] = None
            strays.append(Unmatched(LIBRARY, film.title, film.year, ()))
            continue
        # The id that it would have as a new release, or from a member's row.
        new_id = title_as_id(film.title, film.year)
        while new_id in films:
            new_id += f" {film.imdb_id or film.tmdb_id}"
        ids[old_id], films[new_id] = new_id, film._replace(id=new_id)
    draft = replace(draft, strays=tuple(strays)).moved(ids, films)
    if not draft.library:
        raise NightreelError(
            "No name in the library is that of a film. Give each its title and year, as in "
            "Heat (1995)."
        )
    notes.tally(len(strays), "Names in the library that were not understood, left out")
    return draft


def with_arrivals(
    library: Mapping[str, Holding], earlier: Sequence[Arrival], is_folder: bool
) -> dict[str, Holding]:
    """A film arrives when a build first sees it, unless its row says when.

    The first build has only the files' own dates to go by. If most have the same day, they were
    probably copied then, so they get no date. A film is known again by its id or by its name, since
    the catalogue can change the one and the owner the other.
    """
    now = datetime.now(UTC)
    by_id = {film_id: at for film_id, _, at in earlier}
    by_name = {search_key(name): at for _, name, at in earlier}
    days = Counter(it.arrived_at and it.arrived_at.date() for it in library.values())

    def arrival(film_id: str, holding: Holding) -> datetime | None:
        given = holding.arrived_at
        if given and not is_folder:
            return min(given, now)
        if earlier:
            return by_id.get(film_id, by_name.get(search_key(holding.name), now))
        return given if given and given <= now and 2 * days[given.date()] <= len(library) else None

    return {id_: it._replace(arrived_at=arrival(id_, it)) for id_, it in library.items()}


def _mention_of(copy: Copy, by_id: Films, resolver: Resolver) -> Mention:
    """A row with only an id gets a title that stands in, by which `corrections` can name it."""
    mention = copy.mention
    if mention.title:
        return with_bare_year(mention, resolver)
    if not (mention.imdb_id or mention.tmdb_id) and mention.id in by_id:
        return mention_of(by_id[mention.id])
    return mention._replace(title=f"Film {_code(mention)}", id="")


def _code(mention: Mention) -> str:
    return mention.imdb_id or (f"tmdb-{mention.tmdb_id}" if mention.tmdb_id else mention.id)


def _described(film: Film, copies: list[Copy], genres: set[str]) -> Film:
    """With what it lacks and the library knows. A name that was corrected is not trusted for it."""
    full = film
    for mention, _, _, cells in copies:
        if not mention.title or agrees(mention, film):
            ids = {"imdb": mention.imdb_id or "", "tmdb": mention.tmdb_id or ""}
            full = with_details(full, {**cells, **ids})
    return full if film.genres else full._replace(genres=genres_among(full.genres, genres))


def _holding(copies: list[Copy]) -> Holding:
    named = copies[0].mention
    return Holding(
        name=title_as_id(named.title, named.year) if named.title else _code(named),
        url=next((it.cells["url"] for it in copies if it.cells.get("url")), None),
        poster=next((it.poster for it in copies if it.poster), None),
        arrived_at=min((it.added for it in copies if it.added), default=None),
    )
