"""Which of a source's files holds the ratings, and which the catalogue, links and tags."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from generator.data.files import DataFile, files_in, is_bundle
from generator.errors import NightreelError

_TABLE = r"\.(csv|tsv|txt|dat)"
_CATALOGUE = rf"(movies?|films?|items|titles|catalog(ue)?){_TABLE}|u\.item"
_LINKS = rf"links{_TABLE}"
_TAGS = rf"tags{_TABLE}"
_RATINGS = (  # the surest first
    rf"ratings{_TABLE}|u\.data",
    rf".*rating.*{_TABLE}",
    rf"(?!{_CATALOGUE}|{_LINKS}|{_TAGS}).*\.(csv|tsv)",
)


class Layout(NamedTuple):
    ratings: DataFile
    catalogue: DataFile | None
    links: DataFile | None
    tags: DataFile | None


def layout_of(path: Path, catalogue: Path | None = None) -> Layout:
    """The ratings at or in `path`, and the files beside them."""
    if is_bundle(path):
        ratings, beside = _find_ratings(path)
    else:
        ratings = DataFile(path)
        beside = [DataFile(other) for other in sorted(path.parent.glob("*")) if other != path]
    return Layout(
        ratings,
        DataFile(catalogue) if catalogue else only(beside, _CATALOGUE, "set `catalogue`"),
        only(beside, _LINKS),
        only(beside, _TAGS),
    )


def only(files: Sequence[DataFile], pattern: str, fix: str = "keep just one") -> DataFile | None:
    """The file whose name fits the pattern in any letter case. Two would be a guess."""
    found = [file for file in files if re.fullmatch(pattern, file.name, re.IGNORECASE)]
    if len(found) > 1:
        raise NightreelError(f"Cannot tell whether to read {found[0]} or {found[1]}: {fix}.")
    return found[0] if found else None


def _find_ratings(bundle: Path) -> tuple[DataFile, list[DataFile]]:
    every = files_in(bundle)
    top = [file for file in every if file.folder == f"{bundle}/"]
    for files in (top, every):
        for pattern in _RATINGS:
            if ratings := only(files, pattern, "pass the ratings file itself to --data"):
                return ratings, [file for file in every if file.folder == ratings.folder]
    raise NightreelError(
        f"{bundle} holds no ratings file. Name it ratings.csv, or pass the file itself to --data."
    )
