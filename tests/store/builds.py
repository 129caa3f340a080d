"""Small databases for the tests of reading and serving."""

from dataclasses import replace

from generator.addresses import page_name
from generator.lists.personal import personal_lists
from generator.lists.similar import similar_lists
from generator.models.base import Training
from generator.models.popular import Popular
from generator.store.read import DATABASE
from generator.store.record import BuildRecord
from generator.store.write import write_database
from generator.training import Quality, Trained

RECORD = BuildRecord(
    version="0.1.0",
    built_at="2024-05-01T03:00:00Z",
    fingerprint="first",
    source="/home/owner/ratings.csv",
    metadata=None,
    stand_in=False,
    private=False,
    model="popular",
    title="Film Club",
    base_url=None,
    datasette_url=None,
    settings="{}",
)


def write(out, dataset, *, trained=None, previous=None, **record):
    """Write the database of `dataset` into `out`, and return its path."""
    record = replace(RECORD, **record)
    ratings, films = dataset.ratings, dataset.films
    trained = trained or Trained(
        Popular.fit(Training(ratings, films)), Quality("latest", 0, None, None, None, None), []
    )
    path = out / DATABASE
    path.parent.mkdir(parents=True, exist_ok=True)
    write_database(
        path,
        record=record,
        dataset=dataset,
        trained=trained,
        personal=personal_lists(trained.model, ratings, films),
        similar=similar_lists(ratings, films, record.private),
        user_pages=[f"users/{page_name(user)}.html" for user in dataset.user_ids],
        previous=previous,
    )
    return path
