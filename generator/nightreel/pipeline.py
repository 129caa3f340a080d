"""From a Dataset to a database: fit the models, rank the lists, and write them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from nightreel.domain.dataset import Dataset
from nightreel.domain.published_films import PublishedFilms
from nightreel.evaluation.comparison import compare
from nightreel.evaluation.validation import train
from nightreel.lists.cold_start import Library
from nightreel.lists.personal import PersonalLists
from nightreel.lists.similar import similar_lists
from nightreel.lists.worth_getting import worth_getting
from nightreel.models.audience_summary import Audience, public_audience
from nightreel.models.background import BackgroundModel
from nightreel.models.base import Training
from nightreel.models.kinship import Relations
from nightreel.models.registry import checked_model
from nightreel.models.visitor.fit import VisitorModel
from nightreel.numeric.arrays import Mask, key_order
from nightreel.numeric.parallel import one_blas_thread
from nightreel.processes import Worker
from nightreel.progress import SILENT, Progress
from nightreel.settings import Settings
from nightreel.store import write
from nightreel.store.comparison import write_comparison
from nightreel.store.films import write_films
from nightreel.store.insert import Texts, texts
from nightreel.store.library import write_library, write_worth_getting
from nightreel.store.lists import write_similar, write_top_lists, write_watchlists
from nightreel.store.models import write_models, write_stories
from nightreel.store.read import BuildRecord

WORTH_A_PROCESS = 3000  # films and users; a process takes two seconds to start


def make_database(
    path: Path,
    dataset: Dataset,
    settings: Settings,
    record: BuildRecord,
    user_pages: Sequence[str],
    worker: Worker,
    *,
    background: BackgroundModel | None = None,
    previous: Path | None = None,
    progress: Progress = SILENT,
) -> None:
    """`previous` is the database of the build that this one continues.

    The `worker` takes the work on films alone, and then a share of the members' lists.
    """
    members, private = dataset.members, record.hides_members
    user_ids, film_ids = texts(members.ids), texts(film.id for film in dataset.films)
    published = PublishedFilms.of(dataset, private, settings.site.film_page_min_ratings)
    options, library = settings.model_options, Library.of(dataset)
    held = library.held if library else None
    folder, similar = path.parent, path.with_name(f"{path.name}-similar")

    training = Training(members.histories, dataset.films, options, progress, background)
    checked_model(record.model, training)  # so that a mistyped option wastes no work
    write.create(path, record)
    if len(dataset.films) + len(members.ids) >= WORTH_A_PROCESS:
        worker.start()
    run, sent = partial(worker.run, folder), worker.send(folder, published)
    with one_blas_thread():
        # This thread does what has to wait for the worker, so that the training need not.
        with ThreadPoolExecutor(1) as thread:
            relations = thread.submit(run(_relate, sent)).result
            films_written = run(_write_films, path, sent)
            training = replace(training, relations=relations)
            audience = public_audience(training, private)
            similar_begun = thread.submit(
                lambda: run(_write_similar, similar, audience, sent, held, relations())
            )
            members_written = thread.submit(
                _write_members, path, dataset, published, user_pages, film_ids, films_written
            )
            trained = train(record.model, training)
            lists = PersonalLists(trained.model, training, members.perhaps_seen, library)
            visitors = VisitorModel.fit(audience, published.films)
        similar_written = similar_begun.result()
        members_written.result()
        with write.writing(path) as db:
            top_lists = lists.top_lists(key_order(members.ids), partial(worker.share, folder))
            # First, so that the worker can begin on the lists meanwhile.
            write_models(db, trained.model, lists.rules, visitors)
            write_top_lists(db, top_lists, user_ids, film_ids, members.scale)
            write_watchlists(db, lists.watchlists(), user_ids, film_ids, members.scale)
            if library:
                write_library(db, dataset.library)
                lacking = worth_getting(trained.model, lists.rules, dataset)
                write_worth_getting(db, lacking, film_ids, members.scale)
        for wait in progress.track([similar_written], "Finding similar films"):
            wait()
    write.move_table("similar_films", similar, path)

    with write.writing(path) as db:
        if previous:
            write.carry_over(db, previous, record)
        if record.state.user_pages:
            write.add_feed_entries(db)
        write.write_training(db, record, dataset, trained)
        if record.state.compared:
            comparison = compare(dataset, settings, progress, background, private=private)
            for note in comparison.notes:
                progress.say(note)
            write_comparison(db, comparison)


def _relate(published: PublishedFilms) -> Relations:
    return Relations.among(published.films)


def _write_films(path: Path, published: PublishedFilms) -> None:
    with write.writing(path) as db:
        write_films(db, published)
        write_stories(db, published.films)


def _write_members(
    path: Path,
    dataset: Dataset,
    published: PublishedFilms,
    pages: Sequence[str],
    film_ids: Texts,
    films_written: Callable[[], None],
) -> None:
    films_written()  # SQLite has one writer at a time
    with write.writing(path) as db:
        write.write_dataset(db, dataset, published)
        write.write_members(db, dataset.members, pages, film_ids)


def _write_similar(
    path: Path,
    audience: Audience,
    published: PublishedFilms,
    library: Mask | None,
    relations: Relations,
) -> None:
    """Into a database of their own, since the members' lists are being written."""
    write.create(path)
    with write.writing(path) as db, one_blas_thread():
        lists = similar_lists(audience, published.films, library, relations)
        write_similar(db, lists, texts(film.id for film in published.films))
