"""Which of a source's files holds the ratings or the exports, the catalogue, or the metadata."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nightreel.errors import NightreelError
from nightreel.ingest.exports.members import Export, are_exports, exports_in
from nightreel.ingest.options import ReadOptions
from nightreel.ingest.sources.files import DataFile, digest_of, files_in, is_bundle
from nightreel.ingest.tables.columns import RATINGS
from nightreel.ingest.tables.header import find_header

_TABLE = r"\.(csv|tsv|txt|dat)"
_CATALOGUE = rf"(movies?|films?|items|titles|catalog(ue)?){_TABLE}|u\.item"
_EXTERNAL_IDS = rf"links{_TABLE}"
_TAGS = rf"tags{_TABLE}"
_README = r"(?i)readme(\.txt|\.html)?"
_RATINGS = (  # the surest first
    rf"ratings{_TABLE}|u\.data",
    rf".*rating.*{_TABLE}",
    rf"(?!{_CATALOGUE}|{_EXTERNAL_IDS}|{_TAGS}).*\.(csv|tsv)",
)
_METADATA_NAMES = ("movies_metadata.csv", "credits.csv", "keywords.csv")


class Contents(NamedTuple):
    ratings: DataFile | None = None  # None for the sample, and for exports or feeds alone
    catalogue: DataFile | None = None
    external_ids: DataFile | None = None
    tags: DataFile | None = None
    readme: DataFile | None = None
    exports: Sequence[Export] = ()


def contents_of(path: Path, options: ReadOptions) -> Contents:
    """The ratings or the exports at or in `path`, and the files beside them."""
    try:
        ratings, beside = _find_ratings(path)
    except NightreelError:
        if found := _with_exports(path, options):
            return found
        raise
    if not _has_members(ratings, options) and (found := _with_exports(path, options)):
        return found
    readme = next((file for file in beside if re.fullmatch(_README, file.name)), None)
    catalogue = _catalogue(beside, options)
    return Contents(ratings, catalogue, _only(beside, _EXTERNAL_IDS), _only(beside, _TAGS), readme)


def _catalogue(beside: Sequence[DataFile], options: ReadOptions) -> DataFile | None:
    named = options.catalogue
    return DataFile(named) if named else _only(beside, _CATALOGUE, "set `catalogue`")


def _has_members(table: DataFile, options: ReadOptions) -> bool:
    """Whether a table says whose each row is, as no one person's export does."""
    if options.user_column or not table.name.lower().endswith((".csv", ".tsv", ".txt")):
        return True
    try:
        return bool(find_header(table, RATINGS.without("rating")))
    except NightreelError:
        return False


def _with_exports(path: Path, options: ReadOptions) -> Contents | None:
    top = [DataFile(it) for it in sorted(path.iterdir()) if it.is_file()] if path.is_dir() else []
    catalogue, external_ids = _catalogue(top, options), _only(top, _EXTERNAL_IDS)
    others = [file.path for file in (catalogue, external_ids, _only(top, _TAGS)) if file]
    exports = exports_in(path, [*others, *filter(None, [options.corrections])])
    if not are_exports(exports):
        return None
    return Contents(None, catalogue, external_ids if catalogue else None, exports=exports)


def _only(files: Sequence[DataFile], pattern: str, fix: str = "keep just one") -> DataFile | None:
    """The file whose name fits the pattern in any letter case. Two would be a guess."""
    found = [file for file in files if re.fullmatch(pattern, file.name, re.IGNORECASE)]
    if len(found) > 1:
        raise NightreelError(f"Cannot tell whether to read {found[0]} or {found[1]}: {fix}.")
    return found[0] if found else None


def _find_ratings(bundle: Path) -> tuple[DataFile, list[DataFile]]:
    if not is_bundle(bundle):
        beside = sorted(bundle.parent.glob("*"))
        return DataFile(bundle), [DataFile(it) for it in beside if it != bundle and it.is_file()]
    every = files_in(bundle)
    top = [file for file in every if file.folder == f"{bundle}/"]
    for files in (top, every):
        for pattern in _RATINGS:
            if ratings := _only(files, pattern, "pass the ratings file itself to --data"):
                return ratings, [file for file in every if file.folder == ratings.folder]
    raise NightreelError(
        f"{bundle} holds no ratings file. Name it ratings.csv, or pass the file itself to --data."
    )


class MetadataFiles(NamedTuple):
    movies: DataFile | None
    credits: DataFile | None
    keywords: DataFile | None
    external_ids: DataFile | None


def metadata_files(path: Path) -> MetadataFiles:
    """Those of the first folder that has any."""
    if not path.exists():
        raise NightreelError(f"There is no folder or zip {path}. Check the path of the metadata.")
    every = files_in(path) if is_bundle(path) else [DataFile(path)]
    for folder in dict.fromkeys(file.folder for file in every):
        files = [file for file in every if file.folder == folder]
        movies, credits, keywords = (_only(files, name) for name in _METADATA_NAMES)
        if movies or credits or keywords:
            return MetadataFiles(movies, credits, keywords, _only(files, "links.csv"))
    raise NightreelError(
        f"{path} has none of {', '.join(_METADATA_NAMES)}. "
        "Give --metadata the folder or zip of Kaggle's The Movies Dataset."
    )


def metadata_digest(path: Path) -> str:
    return digest_of(metadata_files(path))
