"""Whose exports a source holds, and which of their files count. It loads no numerical library."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nightreel.domain.titles import name_key
from nightreel.errors import NightreelError
from nightreel.ingest.exports.layouts import PATHS, Layout
from nightreel.ingest.sources.files import WORKBOOKS, DataFile, files_in, is_bundle, is_visible
from nightreel.ingest.tables.columns import RATINGS
from nightreel.ingest.tables.header import find_layout

_LETTERBOXD = re.compile(r"letterboxd-(.+)-(\d{4}(?:-\d\d){4})-utc(?:\W.*)?", re.IGNORECASE)
# A workbook cannot be read, but its member must not be left out without a word.
_SUFFIXES = (".zip", ".csv", ".tsv", *WORKBOOKS)


class Part(NamedTuple):
    """One file of an export."""

    file: DataFile
    path: str  # within the export, which is all that tells a watchlist from the films watched
    optional: bool = False  # no service gives a file this name, so it may be something else


class Export(NamedTuple):
    member: str
    parts: tuple[Part, ...]


def exports_in(source: Path, excluded: Iterable[Path] = ()) -> list[Export]:
    """One for each member, by name. The source may also be one person's zip, folder or file."""
    entries = _entries(source, {path.resolve() for path in excluded}) if source.is_dir() else []
    found = {entry: parts for entry in entries if (parts := _parts_of(entry))}
    loose = [entry for entry in found if entry.is_file() and PATHS["part"].search(entry.name)]
    named = _LETTERBOXD.fullmatch(source.name)
    if named or not source.is_dir() or (loose and len(loose) == len(found)):
        found = {source: _parts_of(source)}
    elif len(loose) > 1:
        raise NightreelError(
            f"{loose[0]} and {loose[1].name} lie among the members' exports. "
            "Put them in a folder that is named for their member."
        )
    by_member = defaultdict(list)
    for entry in _newest(found):
        by_member[name_key(_member_of(entry))].append(entry)
    return [
        Export(_member_of(theirs[0]), tuple(part for entry in theirs for part in found[entry]))
        for _, theirs in sorted(by_member.items())
    ]


def _parts_of(export: Path) -> list[Part]:
    """The files that count in one person's zip, folder or file."""
    if not is_bundle(export):
        return [Part(DataFile(export), export.name)]
    files = {
        file.member or file.path.relative_to(export).as_posix(): file for file in files_in(export)
    }
    # Zipping or unzipping an export often puts it in one more folder.
    roots = {
        name.removesuffix(file.name)
        for name, file in files.items()
        if _counts(file.name) and not PATHS["innerFolder"].search(name)
    }
    top, *others = sorted(roots, key=lambda root: (root.count("/"), root)) or [""]
    if others and others[0].count("/") == top.count("/"):
        raise NightreelError(
            f"{export} holds several exports, in {top} and {others[0]}. "
            "Give each member a zip or folder of their own, side by side in one folder."
        )
    if top and export.is_dir():
        return _parts_of(export / top)
    within = {name.removeprefix(top): file for name, file in files.items() if name.startswith(top)}
    parts = [
        Part(file, path, optional=not PATHS["part"].search(path))
        for path, file in within.items()
        if _counts(path)
    ]
    zips = [export / path for path in within if export.is_dir() and path.lower().endswith(".zip")]
    if not parts and not export.is_dir():
        raise NightreelError(
            f"{export} holds no ratings file: neither ratings.csv nor watched.csv, nor any other "
            "file of an export."
        )
    return parts + [part for path in _newest(zips) for part in _parts_of(path)]


def are_exports(exports: list[Export]) -> bool:
    """Whether any file is surely one person's. A lone file must have no unknown column."""
    parts = [part for export in exports for part in export.parts]
    for part in parts:
        if part.path.lower().endswith(".json"):
            return True
        if (found := _one_persons(part.file)) and (len(parts) > 1 or found[0].explains(found[1])):
            return True
    return False


def is_export(file: DataFile) -> bool:
    """Whether a service wrote it, and so whether its ratings are on that service's scale."""
    if file.name.lower().endswith(".json"):
        return bool(PATHS["part"].search(file.name))
    found = _one_persons(file)
    return bool(found and found[0].service)


def _one_persons(file: DataFile) -> tuple[Layout, list[str]] | None:
    """Its layout and its headers, if it has a known layout and no column of users."""
    try:
        layout, header = find_layout(file)
    except NightreelError:
        return None
    users = RATINGS.match(header.names).get("user", [])
    return (layout, header.names) if header.spare_columns().keys().isdisjoint(users) else None


def _entries(folder: Path, excluded: set[Path]) -> list[Path]:
    """What may be a member's export. A build's own folders may lie beside them."""
    return [
        entry
        for entry in sorted(folder.iterdir())
        if is_visible(entry.name)
        and entry.resolve() not in excluded
        and (
            not PATHS["innerFolder"].search(f"{entry.name}/")
            if entry.is_dir()
            else (entry.suffix.lower() in _SUFFIXES or PATHS["part"].search(entry.name))
            and not PATHS["private"].search(entry.name)
            and entry.name != "reviews.csv"
        )
    ]


def _counts(path: str) -> bool:
    wanted = PATHS["part"].search(path) or PATHS["possiblePart"].search(path)
    return bool(wanted) and not PATHS["private"].search(path)


def _member_of(entry: Path) -> str:
    name = entry.name if entry.is_dir() else entry.stem
    dated = _LETTERBOXD.fullmatch(name)
    return " ".join((dated[1] if dated else name).split()) or name


def _newest(entries: Iterable[Path]) -> list[Path]:
    """Without the Letterboxd exports that a later one of the same user replaces."""
    undated, latest = [], {}
    named = [(_LETTERBOXD.fullmatch(entry.name), entry) for entry in entries]
    for dated, entry in sorted(named, key=lambda pair: pair[0][2] if pair[0] else ""):
        if dated:
            latest[name_key(dated[1])] = entry
        else:
            undated.append(entry)
    return [*undated, *latest.values()]
