"""The whole job: ratings in; a database and a site out."""

import gc
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from generator.addresses import page_name
from generator.folders import DB, SITE
from generator.members import members_secret, new_secret
from generator.planning.fingerprint import fingerprint_of
from generator.planning.guards import check_not_cut_off, check_places, continues
from generator.planning.plan import Flags, Plan, make_plan
from generator.planning.record import record_of
from generator.progress import SILENT, Progress
from generator.publish.lock import sole_build
from generator.publish.staging import Published, Staging
from generator.settings import Settings
from generator.store.record import BuildRecord

if TYPE_CHECKING:
    from generator.data.dataset import Dataset


@dataclass(frozen=True)
class Outcome:
    published: Published | None = None  # None if there was nothing to do
    notes: tuple[str, ...] = ()
    seconds: float = 0.0


def build(
    out: Path,
    flags: Flags,
    progress: Progress = SILENT,
    *,
    compare: bool = False,
    force: bool = False,
    new_links: bool = False,
) -> Outcome:
    started = monotonic()
    with sole_build(out):
        plan = make_plan(out, flags, progress)
        check_places(plan)
        settings, previous = plan.settings, plan.previous
        fingerprint = fingerprint_of(plan)
        earlier_mark = previous.secret_mark

        unchanged = previous.record is not None and previous.record.fingerprint == fingerprint
        more_wanted = force or new_links or (compare and not previous.compared)
        if unchanged and not more_wanted and previous.manifest.intact(out):
            if earlier_mark:
                members_secret(out, earlier_mark)  # the owner should hear of its loss tonight
            return Outcome()

        # Imported only now: loading the numerical libraries takes longer than all of the above.
        from generator.pages.datasette_files import datasette_files
        from generator.pages.site import render_site
        from generator.publish.checks import check_database

        # A build makes millions of small objects and next to no cycles: look for those seldom.
        gc.set_threshold(100_000)
        staging = Staging(out, previous.manifest)
        dataset = plan.load(progress)
        if not (force or unchanged):  # unchanged input has passed, or was forced, before
            check_not_cut_off(plan, dataset)

        public = settings.members == "public" or (
            settings.members is None and dataset.origin.redistributable
        )
        secret = (
            None if public else (new_secret if new_links else members_secret)(out, earlier_mark)
        )
        user_pages = list(map(secret.page if secret else _public_page, dataset.user_ids))

        record = record_of(plan, dataset, fingerprint, secret, compare)
        database = staging.open()
        _train_into(database, plan, record, dataset, user_pages, progress)
        if compare:
            _add_comparison(database, dataset, settings, record.private, progress)
        check_database(database, progress)

        staging.add(DB, datasette_files(database))
        staging.add(SITE, render_site(database, settings.site, progress))
        published = staging.publish(record)
    return Outcome(published, dataset.notes, monotonic() - started)


def _train_into(
    database: Path,
    plan: Plan,
    record: BuildRecord,
    dataset: "Dataset",
    user_pages: list[str],
    progress: Progress,
) -> None:
    """Fit the models, and stream their lists into a new database."""
    from generator.lists.personal import personal_lists
    from generator.lists.similar import similar_lists
    from generator.models.visitors import VisitorModel
    from generator.parallel import in_background, one_blas_thread
    from generator.store.write import write_database
    from generator.training import train

    ratings, films = dataset.ratings, dataset.films
    with one_blas_thread():
        trained = train(record.model, dataset, plan.settings.model_options, progress)
        visitors = VisitorModel.fit(ratings, films, record.private, trained.model)
        # Begun now, on the core that writing the films and ratings leaves idle.
        with in_background(similar_lists(ratings, films, record.private, progress)) as similar:
            write_database(
                database,
                record=record,
                dataset=dataset,
                trained=trained,
                visitors=visitors,
                personal=personal_lists(trained.model, ratings, films, progress),
                similar=similar,
                user_pages=user_pages,
                previous=plan.previous.database if continues(plan, dataset) else None,
                progress=progress,
            )


def _add_comparison(
    database: Path, dataset: "Dataset", settings: Settings, private: bool, progress: Progress
) -> None:
    from generator.comparison.compare import compare
    from generator.store.comparison import write_comparison

    comparison = compare(dataset, settings, progress, private=private)
    for note in comparison.notes:
        progress.say(note)
    write_comparison(database, comparison)


def _public_page(user_id: str) -> str:
    return f"users/{page_name(user_id)}.html"
