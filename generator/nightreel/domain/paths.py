"""Where everything lies: within the folder that `--out` names, and within the site."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

SITE = "site"
DB = "db"
HOME_PAGE = f"{SITE}/index.html"
DATABASE = f"{DB}/nightreel.db"
MANIFEST = f"{DB}/manifest.json"
WIKIDATA_ANSWERS = "wikidata.json"  # in db/
STATE = ".nightreel"
KEPT_FEEDS = f"{STATE}/feeds.json"
KEPT_SHEET = f"{STATE}/nights.json"
SETTINGS = "nightreel.toml"
# Where new files wait. Each of site/, db/ and .nightreel/ has one, since they may be different
# mounts and a rename cannot cross those. Every build begins by emptying them.
STAGING = ".nightreel-staging"
# SQLite would apply what these hold of the old database to the new one.
JOURNALS = [f"{DATABASE}-{suffix}" for suffix in ("journal", "wal", "shm")]
LONGEST_NAME = 60

# No capitals, which a case-blind disk would confuse, and no "--", which marks a hashed name.
_PLAIN = re.compile(r"[a-z0-9]+([-_][a-z0-9]+)*")
# Windows keeps device names for itself, and hosts serve index.html for its folder.
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index")


def page_name(identifier: str) -> str:
    """A file stem that is safe on any disk and in any URL, and that no other id has.

    It depends on this id alone, so a page keeps its address when other ids come and go.
    """
    plain = len(identifier) <= LONGEST_NAME and _PLAIN.fullmatch(identifier)
    if plain and not _RESERVED.fullmatch(identifier):
        return identifier
    digest = blake2b(identifier.encode(), digest_size=6).hexdigest()
    return f"{_slug(identifier) or 'id'}--{digest}"


def film_page(film_id: str) -> str:
    return f"films/{page_name(film_id)}.html"


def beside(page: str, suffix: str) -> str:
    """Another file of the user whose page this is, such as their ".atom"."""
    return page.removesuffix(".html") + suffix


def genre_pages(genres: Sequence[str]) -> list[str]:
    """`genres/sci-fi.html` for Sci-Fi, unless another genre would want the same name."""
    slugs = [_slug(genre) for genre in genres]
    uses = Counter(slugs)
    return [
        f"genres/{page_name(slug if slug and uses[slug] == 1 else genre)}.html"
        for genre, slug in zip(genres, slugs, strict=True)
    ]


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", letters.replace("'", ""))
    return "-".join(words)[:LONGEST_NAME].rstrip("-")
