"""What a build notes of itself, for the commands and for the next night's `Previous`."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from generator import __version__
from generator.members import Secret
from generator.planning.plan import Plan
from generator.planning.previous import portable
from generator.store.record import BuildRecord

if TYPE_CHECKING:
    from generator.data.dataset import Dataset


def record_of(
    plan: Plan, dataset: "Dataset", fingerprint: str, secret: Secret | None, compared: bool
) -> BuildRecord:
    settings = plan.settings
    kept = asdict(settings)
    kept |= kept.pop("reading") | kept.pop("site")
    kept["ratings_read"] = len(dataset.ratings)
    kept["source_digest"] = plan.source_digest
    kept["scale_used"] = (dataset.scale.low, dataset.scale.high)
    kept["compared"] = compared
    kept["members_flag"] = plan.members_flag
    kept["secret_mark"] = secret.mark if secret and settings.site.user_pages else None
    return BuildRecord(
        version=__version__,
        built_at=datetime.now(UTC).isoformat(timespec="seconds"),
        fingerprint=fingerprint,
        source=portable(plan.source.name, plan.out),
        metadata=portable(settings.metadata, plan.out) if settings.metadata else None,
        stand_in=plan.source.stand_in,
        private=secret is not None,
        model=settings.model,
        title=settings.title,
        base_url=settings.base_url,
        datasette_url=settings.datasette_url,
        settings=json.dumps(kept, default=str),
    )
