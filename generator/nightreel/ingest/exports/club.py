"""From the members' exports and feeds to their histories, over one catalogue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from nightreel.domain.resolver import Fit, Mention, Resolver, titles_of
from nightreel.domain.scale import HEARTED, WATCHED
from nightreel.domain.titles import search_key
from nightreel.errors import NightreelError
from nightreel.ingest.catalogue import Films, genres_among, genres_in_use
from nightreel.ingest.dataset_in_progress import Draft, Row, draft_of
from nightreel.ingest.exports.entries import FIVE_STARS, STATUSES, Entry, read_export
from nightreel.ingest.exports.feeds import (
    SERVICE,
    Feeds,
    day_start,
    members_feeds,
    with_feed,
    zone_of,
)
from nightreel.ingest.exports.layouts import KINDS
from nightreel.ingest.exports.members import Export
from nightreel.ingest.film_details import with_details
from nightreel.ingest.matching.corrections import Corrections
from nightreel.ingest.matching.film_ids import Identified, identify
from nightreel.ingest.options import ReadOptions
from nightreel.ingest.users import member_ids
from nightreel.progress import Notes, Progress

# Where each status goes in the draft, and the stars that stand in for a rating.
_PLACES = {
    "rated": ("ratings", 0.0),
    "liked": ("watched", HEARTED),
    "seen": ("watched", WATCHED),
    "not interested": ("perhaps_seen", 0.0),
    "planned": ("watchlists", 0.0),
}


def read_exports(
    exports: Sequence[Export],
    feeds: Feeds,
    catalogue: Films,
    corrections: Corrections,
    options: ReadOptions,
    notes: Notes,
    progress: Progress,
) -> Draft:
    ids = member_ids(Counter(export.member for export in exports), options.previous_user_ids)
    entries = {
        ids[export.member]: read_export(export, options.day_first, notes)
        for export in progress.track(exports, "Reading exports")
    }
    latest = {member: theirs[-1].time if theirs else 0 for member, theirs in entries.items()}
    zone = zone_of(feeds)
    for member, feed in members_feeds(feeds, zone, latest, options, notes).items():
        entries[member] = with_feed(entries.get(member, ()), feed, zone)
    draft = _histories(entries, catalogue, corrections, options, notes)
    if not (draft.lists["ratings"] or draft.lists["watched"]):
        causes = (f" The feed of {it}: {why.cause}." for it in feeds if (why := feeds[it].failure))
        raise NightreelError(
            f"No {'export or feed' if feeds else 'export'} holds a film that its member has rated "
            f"or watched.{next(causes, '')}"
        )
    return draft


def with_feeds(
    table: Draft, feeds: Feeds, corrections: Corrections, options: ReadOptions, notes: Notes
) -> Draft:
    """A club's table, with the feeds of its members and of any others."""
    times, zone = np.zeros(len(table.user_ids), np.int64), zone_of(feeds)
    for rows in table.lists.values():
        np.maximum.at(times, rows.users, rows.times)
    latest = dict(zip(table.user_ids, times.tolist(), strict=True))
    feeds = members_feeds(feeds, zone, latest, options, notes)
    entries = {member: with_feed((), feed, zone) for member, feed in feeds.items()}
    counts = Notes()
    logged = _histories(entries, table.films, corrections, options, counts)
    notes.extend(f"From the feed of {line}" for line in counts)
    return table.joined(logged, lambda ours, theirs: day_start(ours, zone) <= theirs)


def _histories(
    entries: Mapping[str, list[Entry]],
    catalogue: Films,
    corrections: Corrections,
    options: ReadOptions,
    notes: Notes,
) -> Draft:
    """From each member's entries, the oldest first."""
    resolver = Resolver(catalogue.values())
    series = _series([entry for theirs in entries.values() for entry in theirs], resolver)

    # One person's files from two services do list a film twice, under two titles.
    holders: dict[Mention, set[str]] = defaultdict(set)
    for member, theirs in entries.items():
        for mention in {entry.mention for entry in theirs} - series.keys():
            holders[mention].add(member)
    found = identify(
        {mention: len(members) for mention, members in holders.items()},
        catalogue,
        resolver,
        lambda one, other: one.service == other.service and bool(holders[one] & holders[other]),
        corrections,
        options.previous_film_ids,
    )

    rows: dict[str, list[Row]] = defaultdict(list)
    for member, theirs in entries.items():
        latest = _verdicts(theirs, found.ids)
        for film_id, entry in latest.items():
            place, stars = _PLACES[entry.status]
            rows[place].append((member, film_id, entry.stars or stars, entry.time))
        # Some catalogues have a few series. They teach nothing, but must not be recommended.
        seen = {entry.mention for entry in theirs if entry.status != "planned"} & series.keys()
        listed = [id_ for it in seen for id_ in series[it]]
        # A feed has no IMDb ids, so its series are looked up by title.
        listed += [id_ for it in seen if it.service == SERVICE for id_ in resolver.resolve(it).ids]
        rows["perhaps_seen"] += [(member, id_, 0, 0) for id_ in listed]
        left_out = len({entry.mention for entry in theirs} - found.ids.keys())
        notes.append(_summary(member, latest, catalogue, left_out))
    films = catalogue | _with_years(found.ids, holders, catalogue)
    films |= _with_facts(found, entries.values(), catalogue)
    return draft_of(list(entries), films, rows, FIVE_STARS, found.doubts)


def _series(entries: list[Entry], resolver: Resolver) -> dict[Mention, tuple[str, ...]]:
    """The mentions that are no films, each with its entry in the catalogue if it has one.

    Letterboxd does not mark its series, but another member's export may have the same title.
    """
    marked = {entry.mention: entry for entry in entries if not entry.is_film}
    series = {it: resolver.by_id(Mention("", imdb_id=it.imdb_id)) for it in marked}
    # An episode's bare title, without the name of its series, is too often a film's as well.
    names = {
        (search_key(title), mention.year): mention
        for mention, entry in marked.items()
        for title in titles_of(mention)
        if ": " in title or not KINDS["episode"].search(entry.kind)
    }
    for entry in entries:
        if entry.is_film and entry.mention.imdb_id:
            names.pop((search_key(entry.mention.title), entry.mention.year), None)
    for mention in {entry.mention for entry in entries if not entry.kind}:
        if not mention.imdb_id and (twin := names.get((search_key(mention.title), mention.year))):
            match = resolver.resolve(mention)
            if series[twin] or match.fit >= Fit.CLOSE:
                series[mention] = series[twin]
    return series


def _verdicts(entries: list[Entry], ids: Mapping[Mention, str]) -> dict[str, Entry]:
    """For each film, the latest of the entries that say most."""
    ranked = sorted(entries, key=lambda entry: STATUSES.index(entry.status))
    return {ids[entry.mention]: entry for entry in ranked if entry.mention in ids}


def _summary(member: str, verdicts: dict[str, Entry], catalogue: Films, left_out: int) -> str:
    counts = Counter(entry.status for entry in verdicts.values())
    watched = counts["seen"] + counts["liked"]
    line = f"{member}: {counts['rated']:,} rated, {watched:,} watched, {counts['planned']:,} to see"
    if catalogue:
        found = sum(film_id in catalogue for film_id in verdicts)
        line += f"; {found:,} of {len(verdicts):,} found in the catalogue"
    return line + (f"; series and episodes left out: {left_out:,}" if left_out else "")


def _with_years(
    ids: Mapping[Mention, str], holders: Mapping[Mention, set[str]], catalogue: Films
) -> Films:
    """The catalogue's films that have no year, with the one that most members' exports give."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for mention, film_id in ids.items():
        if mention.year and film_id in catalogue and not catalogue[film_id].year:
            votes[film_id][mention.year] += len(holders[mention])
    return {
        film_id: catalogue[film_id]._replace(year=max(sorted(years), key=years.__getitem__))
        for film_id, years in votes.items()
    }


def _with_facts(found: Identified, entries: Iterable[list[Entry]], catalogue: Films) -> Films:
    """The films that the catalogue lacks, with what the exports know of them."""
    genres = genres_in_use(catalogue)
    films = dict(found.films)
    for entry in (entry for theirs in entries for entry in theirs if entry.facts):
        if film := films.get(found.ids.get(entry.mention, "")):
            film = with_details(film, entry.facts)
            films[film.id] = film._replace(genres=genres_among(film.genres, genres))
    return films
