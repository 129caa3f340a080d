"""What a build notes of itself, for the commands and for the next night's build."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from nightreel import __version__
from nightreel.publish.plan import Plan
from nightreel.publish.previous import portable
from nightreel.publish.secret import Secret
from nightreel.store.read import BuildRecord, BuildState

if TYPE_CHECKING:
    from nightreel.domain.dataset import Dataset


def record_of(
    plan: Plan,
    dataset: "Dataset",
    fingerprint: str,
    secret: Secret | None,
    compared: bool,
    peak_sizes: dict[str, int],
) -> BuildRecord:
    settings, site = plan.settings, plan.settings.site
    folder = secret.folder if secret and settings.members == "friends" else ""
    state = BuildState(
        templates=str(site.templates) if site.templates else None,
        user_pages=site.user_pages,
        background=settings.background,
        background_stamp=plan.background_stamp,
        background_digest=plan.background_digest,
        wikidata=settings.wikidata,
        # This takes the place of the setting, whose addresses may hold tokens.
        feeds={member: len(feed.entries) for member, feed in plan.source.feeds.items()},
        warnings=dataset.warnings,
        library=plan.library_name,
        source_digest=plan.source_digest,
        scale_used=(dataset.members.scale.low, dataset.members.scale.high),
        compared=compared,
        members_flag=plan.members_flag,
        secret_mark=secret.mark if secret and (folder or site.user_pages) else None,
        friends_folder=folder,
        peak_sizes=peak_sizes,
    )
    kept = asdict(settings)
    kept |= kept.pop("reading") | kept.pop("site") | kept.pop("asking") | asdict(state)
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
