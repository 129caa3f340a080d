"""One digest of all that a build is made from, to tell a night on which nothing has changed."""

import hashlib
import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

from generator import __version__
from generator.data.metadata_files import metadata_digest
from generator.planning.plan import Plan


def fingerprint_of(plan: Plan) -> str:
    settings = plan.settings
    templates = settings.site.templates
    parts = [
        __version__,
        # The code as well: a checkout changes between one version and the next.
        _folder_digests(Path(str(files("generator")))),
        _folder_digests(Path(str(files("generator.templates")))),
        templates and _folder_digests(templates),
        plan.source_digest,
        plan.source.stand_in,
        plan.members_flag,
        asdict(settings) | {"metadata": settings.metadata and metadata_digest(settings.metadata)},
    ]
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()


def _folder_digests(folder: Path) -> dict[str, str]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }
