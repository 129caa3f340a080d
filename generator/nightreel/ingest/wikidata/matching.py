"""Give the films of a build what Wikidata knows of them, and add the new releases."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from nightreel.domain.film import Film
from nightreel.domain.resolver import Fit, Resolver, agrees, mention_of, titles_of
from nightreel.domain.titles import search_key
from nightreel.ingest.catalogue import (
    Films,
    genres_among,
    genres_in_use,
    is_titled_by_id,
    title_as_id,
    untitled,
)
from nightreel.ingest.dataset_in_progress import Draft
from nightreel.ingest.matching.to_background import filled_in, mentions_of, with_late_matches
from nightreel.ingest.wikidata.answers import Answers
from nightreel.ingest.wikidata.facts import UNRELEASED, Facts
from nightreel.ingest.wikidata.questions import YEARS_OFF, Answer, question_of
from nightreel.progress import Notes

BEFORE_RELEASES = 2000  # films; on a first night the new releases are asked for after these
MOST_OTHER_TITLES = 4  # of Wikidata's, for one film
STRAYS = 500  # one film in so many may be later than the end of its catalogue


class Found(NamedTuple):
    item: Film  # under Wikidata's id
    is_exact: bool


def with_wikidata(
    answers: Answers,
    earlier_ids: Mapping[str, str],
    offered: Sequence[str],
    draft: Draft,
    catalogue: Films,
    notes: Notes,
) -> Draft:
    """`catalogue` has the background's films and the owner's, and may be empty.

    `earlier_ids` has the previous build's films, each with its IMDb id or "". Of a background's
    films, only the members' and those `offered` will be on the site, so no other is asked about.
    """
    wanted = _wanted(draft, catalogue, offered)
    questions = {film.id: question for film in wanted if (question := question_of(film))}
    asked, listing = [*questions.values()], f"releases {_last_year(catalogue or draft.films)}"
    given = answers.to([*asked[:BEFORE_RELEASES], listing, *asked[BEFORE_RELEASES:]])
    releases = [
        _film_of(facts)._replace(sitelinks=entry["sitelinks"])
        for entry in given[listing] or ()
        for facts in given[f"item {entry['id']}"] or ()
        if facts["title"] and "year" in facts and UNRELEASED not in facts
    ]
    theirs = {id_: answer for id_, it in questions.items() if (answer := given[it]) is not None}
    waiting = [draft.films[id_] for id_ in questions if id_ not in theirs]
    found = _found(draft, theirs | _meanwhile(waiting, answers), releases, waiting)
    notes.append(f"Films found on Wikidata: {len(found):,} of {len(wanted):,}")

    conformed = _Conformer(draft.films, found)
    draft, holders = _described(draft, found, conformed, earlier_ids)
    draft = with_late_matches(draft)
    # A film that Wikidata knows is no longer one for the owner to identify.
    known = set(holders.values())
    doubts = {id_: it for id_, it in draft.doubts.items() if it or id_ not in known}
    films = _with_releases(draft.films, [*map(conformed, releases)], holders)
    notes.tally(len(films) - len(draft.films), "New releases from Wikidata")
    notes.extend(answers.notes())
    draft = replace(draft, doubts=doubts).moved({}, films)
    return _under_earlier_ids(draft, catalogue, earlier_ids)


def _wanted(draft: Draft, catalogue: Films, offered: Sequence[str]) -> list[Film]:
    """Those that most members have in their histories come first, and then the library's."""
    counts = np.sum([ratings.film_counts for ratings in draft.lists.values()], axis=0).tolist()
    theirs = {film_id: count for film_id, count in zip(draft.films, counts, strict=True) if count}
    others = [
        *draft.library,
        *offered,
        *(id_ for id_ in draft.films if not (offered and id_ in catalogue)),
    ]
    ids = dict.fromkeys([*sorted(theirs, key=lambda id_: -theirs[id_]), *others])
    return [draft.films[film_id] for film_id in ids]


def _last_year(films: Films) -> int:
    """At the latest last year, so that a club that keeps up still hears of what it has missed."""
    years = sorted((film.year for film in films.values() if film.year), reverse=True)
    return min([datetime.now(UTC).year - 1, *years[len(years) // STRAYS :][:1]])


def _film_of(facts: Facts) -> Film:
    fields: Facts = {name: tuple(it) if type(it) is list else it for name, it in facts.items()}
    fields.pop(UNRELEASED, None)
    return Film(**fields)


def _meanwhile(waiting: list[Film], answers: Answers) -> dict[str, Answer]:
    """For films whose question has no answer yet, the stored items that have their ids."""
    linked = [film for film in waiting if film.imdb_id or film.tmdb_id]
    by_id = defaultdict(list)
    for facts in answers.stored_items() if linked else ():
        for external_id in filter(None, (facts.get("imdb_id"), facts.get("tmdb_id"))):
            by_id[external_id].append(facts)
    return {film.id: by_id[film.imdb_id] or by_id[film.tmdb_id] for film in linked}


def _found(
    draft: Draft, answers: Mapping[str, Answer], releases: list[Film], waiting: list[Film]
) -> dict[str, Found]:
    """The item that each film surely is. A film that is in doubt already stays so.

    A title that is `waiting` for its answer can only be a new release: any other stored item may
    have a namesake that nobody has asked about.
    """
    found, items = {}, {item.id: item for item in releases}
    release_ids = set(items)
    by_title = {film.id: film for film in waiting if film.id not in answers}
    for film_id, answer in answers.items():
        film, theirs = draft.films[film_id], [*map(_film_of, answer)]
        items |= {item.id: item for item in theirs}
        if not (film.imdb_id or film.tmdb_id):
            by_title[film_id] = film
            continue
        # An id can be on two items. And a catalogue's TMDB id can be that of a series, whose
        # numbers overlap the films'.
        fitting = [item for item in theirs if agrees(mention_of(film), item)]
        by_imdb_id = [item for item in theirs if film.imdb_id and item.imdb_id == film.imdb_id]
        is_nameless = film.title == untitled(film_id) or is_titled_by_id(film)
        if len(sure := fitting or by_imdb_id or (theirs if is_nameless else [])) == 1:
            found[film_id] = Found(sure[0], True)

    mentions = {id_: it._replace(id="") for id_, it in mentions_of(by_title, draft.doubts).items()}
    matches = Resolver(items.values()).resolve_all(mentions.values())
    for film_id, mention in mentions.items():
        if (item_id := matches[mention].sure) and (film_id in answers or item_id in release_ids):
            found[film_id] = Found(items[item_id], matches[mention].fit < Fit.CLOSE)
    return found


class _Conformer:
    """Gives an item's genres and series the names that the catalogue has for them."""

    def __init__(self, films: Films, found: Mapping[str, Found]) -> None:
        self._genres = genres_in_use(films)
        # Where few films have genres, those few are not the whole of a catalogue's vocabulary.
        self._adds_genres = 2 * sum(bool(film.genres) for film in films.values()) < len(films)
        self._names: dict[str, tuple[str, ...]] = {}
        self._series: dict[str, Counter[str]] = defaultdict(Counter)
        for film_id, (item, _) in found.items():
            if item.series and films[film_id].series:
                self._series[item.series][films[film_id].series] += 1

    def __call__(self, item: Film) -> Film:
        for genre in set(item.genres) - self._names.keys():
            own = (genre,) if self._adds_genres else ()
            self._names[genre] = genres_among([genre], self._genres) or own
        genres = dict.fromkeys(name for genre in item.genres for name in self._names[genre])
        # Several names mean that Wikidata's series is a wider one, such as a studio's universe.
        names = self._series[item.series]
        return item._replace(
            other_titles=item.other_titles[:MOST_OTHER_TITLES],
            genres=tuple(genres),
            series=next(iter(names)) if len(names) == 1 else item.series,
        )


def _described(
    draft: Draft, found: Mapping[str, Found], conformed: _Conformer, earlier_ids: Mapping[str, str]
) -> tuple[Draft, dict[str, str]]:
    """With the items' facts; and the film that each item is.

    A film that turns out to be another of the build's joins it if only members named it, and is
    otherwise left as it was. Where the other was only an id in the library, that one joins instead.
    """
    films = dict(draft.films)
    joined: dict[str, str] = {}
    holders: dict[str, str] = {}
    by_id = {id_: film.id for film in films.values() for id_ in (film.imdb_id, film.tmdb_id) if id_}

    def turn(film_id: str) -> tuple[bool, ...]:
        has_ids = bool(films[film_id].imdb_id or films[film_id].tmdb_id)
        is_own = film_id in draft.doubts
        return not has_ids, is_own, not found[film_id].is_exact, film_id not in earlier_ids

    for film_id in sorted(found, key=turn):
        item, is_exact = found[film_id]
        holder = film_id
        if not films[film_id].imdb_id:
            linked = by_id.get(item.imdb_id or "") or by_id.get(item.tmdb_id or "")
            holder = holders.get(item.id) or linked or film_id
            holder = joined.get(holder, holder)
        if holder != film_id:
            if is_exact and holder in draft.unnamed:
                joining, holder = holder, film_id
            elif is_exact and film_id in draft.doubts:
                joining = film_id
            else:
                continue
            joined = {old: holder if new == joining else new for old, new in joined.items()}
            joined[joining] = holder
            films[holder] = filled_in(films[holder], films.pop(joining))
        films[holder] = filled_in(films[holder], conformed(item))
        holders.setdefault(item.id, holder)
    return draft.moved(joined, films), {it: joined.get(id_, id_) for it, id_ in holders.items()}


def _with_releases(films: Films, releases: list[Film], holders: Mapping[str, str]) -> Films:
    """A release that may be one of the films is left out. One that surely is lends its facts."""
    films, first = dict(films), min((item.year or 0 for item in releases), default=0) - YEARS_OFF
    imdb_ids = {item.imdb_id for item in releases} - {None}
    resolver = Resolver(
        film for film in films.values() if (film.year or first) >= first or film.imdb_id in imdb_ids
    )
    for item in releases:
        mention = mention_of(item)._replace(id="")
        same = [holders[item.id]] if holders.get(item.id) in films else resolver.by_id(mention)
        for film_id in same:
            films[film_id] = filled_in(films[film_id], item)
        twins = (films[film_id] for film_id in resolver.resolve(mention).ids)
        if same or any(not (it.imdb_id and item.imdb_id) or it.year == item.year for it in twins):
            continue
        # The id that a member's row would give it, so that its page stays when someone rates it.
        film_id = title_as_id(item.title, item.year)
        if film_id in films:
            film_id += f" {item.imdb_id or item.id}"
        films[film_id] = item._replace(id=film_id)
    return films


def _under_earlier_ids(draft: Draft, catalogue: Films, earlier_ids: Mapping[str, str]) -> Draft:
    """A film whose id is a spelling of its title keeps its page when it is spelled anew."""
    free = {imdb_id: id_ for id_, imdb_id in earlier_ids.items() if id_ not in draft.films}
    ids = {
        film.id: free.pop(film.imdb_id)
        for film in draft.films.values()
        if film.imdb_id and film.imdb_id in free
        if film.id not in earlier_ids and film.id not in catalogue
        if film.id in draft.unnamed
        or any(search_key(film.id).startswith(search_key(title)) for title in titles_of(film))
    }
    films = {film_id: film for film_id, film in draft.films.items() if film_id not in ids}
    films |= {new: draft.films[old]._replace(id=new) for old, new in ids.items()}
    return draft.moved(ids, films)
