"""What a build knows of the one before it in the same folder."""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from generator.data.scale import Scale
from generator.errors import NightreelError
from generator.folders import DATABASE
from generator.publish.manifest import Manifest
from generator.store.read import NewerDatabaseError, open_build, read_record
from generator.store.record import BuildRecord


@dataclass(frozen=True)
class Previous:
    """The manifest repeats the database's record, so losing either one forgets nothing."""

    manifest: Manifest
    database: Path | None = None  # None if it is missing or damaged
    scale: Scale | None = None
    ratings: int = 0

    @classmethod
    def read(cls, out: Path) -> Self:
        manifest = Manifest.read(out)
        try:
            with closing(open_build(out)) as db:
                record, dataset = read_record(db), db.execute("select * from dataset").fetchone()
        except NewerDatabaseError:
            raise
        except (NightreelError, sqlite3.DatabaseError):
            return cls(manifest)
        if manifest.record is None:
            manifest = Manifest(record, {}, frozenset({DATABASE}))
        elif manifest.record.source != record.source:
            return cls(manifest, out / DATABASE)  # a killed run was changing the source
        scale = Scale(dataset["scale_low"], dataset["scale_high"])
        return cls(manifest, out / DATABASE, scale, dataset["ratings"])

    @property
    def record(self) -> BuildRecord | None:
        return self.manifest.record

    def setting(self, key: str) -> Any:
        return json.loads(self.record.settings).get(key) if self.record else None


def portable(path: str | Path, out: Path) -> str:
    """How a source or path is remembered: as `./x` if it is in `out`, so that `out` can move."""
    with suppress(ValueError):
        return f"./{Path(path).relative_to(out.resolve()).as_posix()}"
    return str(path)


def located(remembered: str, out: Path) -> str:
    """The name or absolute path that `portable` was given, for where `out` is now."""
    return str(out.resolve() / remembered) if remembered.startswith("./") else remembered
