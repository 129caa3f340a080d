"""Each user's top list for other software: as JSON for programs, and as an Atom feed."""

import json
import re
import sqlite3
from uuid import NAMESPACE_URL, uuid5

from nightreel.domain.list_entry import liked_reason
from nightreel.domain.paths import beside
from nightreel.domain.titles import dated_title
from nightreel.pages.assets import File
from nightreel.pages.cards import ListedFilm
from nightreel.pages.context import Site, root_from
from nightreel.store.sql import run_query, statements

SQL = statements("pages/sql/users")

NEVER = "1970-01-01T00:00:00Z"  # Atom requires a date, even where there has been no entry
# XML has no way to write these, and a reader refuses the whole file for one of them.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def json_list(site: Site, user: sqlite3.Row) -> File:
    """A bare array. Radarr's "StevenLu Custom" list reads each entry's `title` and `imdb_id`."""
    top = _site_address(site, user)
    entries = [
        {
            "title": _searchable_title(site, film),
            "year": film.year,
            "imdb_id": row["imdb_id"],
            "tmdb_id": row["tmdb_id"],
            "page": film.page and top + film.page,
            "predicted_rating": row["predicted_rating"],
            "reason": row["reason"],
        }
        for row in run_query(site.db, "recommend", user=user["id"])
        for film in [site.films[row["film_id"]]]
    ]
    return beside(user["page"], ".json"), json.dumps(entries).encode()


def atom_feed(site: Site, user: sqlite3.Row) -> File:
    """The films that most lately joined the list for the first time, each as it was that night.

    An entry outlasts its film's place in the list, because an Atom reader may forget an entry
    that leaves the file, and would announce it again if it came back.
    """
    path = beside(user["page"], ".atom")
    # Ids hold no date or host, so they survive a lost database and a move. They are hashes, which
    # reveal neither a private member's id nor their address.
    atom_id = uuid5(NAMESPACE_URL, site.build.state.friends_folder + path)
    entries = []
    rows = site.rows(SQL["atom_entries"], user["id"])
    for film_id, announced_as, announced_at, predicted, because, reason in rows:
        film = site.films[film_id]
        if because:
            liked, rates = site.all_films[because], user["ratings_count"] > 0
            reason = liked_reason(liked.title, liked.title, liked.year, film.title, rates, reason)
        entries.append((uuid5(atom_id, announced_as).urn, announced_at, film, predicted, reason))
    text = site.templates.get_template("feed.xml").render(
        id=atom_id.urn,
        user_id=None if site.build.hides_members else user["id"],
        top=_site_address(site, user),
        path=path,
        page=user["page"],
        updated=max((announced_at for _, announced_at, *_ in entries), default=NEVER),
        entries=entries,
    )
    return path, _NOT_XML.sub(" ", text).encode()


def _searchable_title(site: Site, film: ListedFilm) -> str:
    """Without an IMDb id, Radarr takes the first film that a search for the title finds."""
    in_doubt = not film.imdb_id and site.films_titled[film.title] > 1
    return dated_title(film.title, film.year) if in_doubt else film.title


def _site_address(site: Site, user: sqlite3.Row) -> str:
    """The site's whole address where it is known, since these files are read away from it."""
    if site.base_url:
        return site.base_url + site.build.state.friends_folder
    return root_from(user["page"])
