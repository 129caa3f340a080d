"""What becomes of a draft's doubts when its films change their ids."""

import pytest

from nightreel.domain.film import Film
from nightreel.domain.scale import Scale
from nightreel.ingest.dataset_in_progress import draft_of


def films_of(ids):
    return {film_id: Film(film_id, "Emma") for film_id in ids}


@pytest.mark.parametrize(
    ("ids", "doubts"),
    [
        ({}, {"a": ("b", "c")}),
        ({"a": "a"}, {"a": ("b", "c")}),
        ({"a": "x", "b": "y"}, {"x": ("y", "c")}),
        ({"a": None}, {}),
        ({"b": None}, {"a": ("c",)}),
        ({"a": "b"}, {}),
        ({"b": "c"}, {"a": ("c",)}),
        ({"b": "a"}, {"a": ("c",)}),
    ],
)
def test_doubts_follow_their_films_and_name_each_other_film_once(ids, doubts):
    rows = {"ratings": [("ann", "a", 4.0, 0)]}
    draft = draft_of(["ann"], films_of("abc"), rows, Scale(0.5, 5), {"a": ("b", "c")})
    films = films_of(filter(None, (ids.get(film_id, film_id) for film_id in "abc")))
    assert draft.moved(ids, films).doubts == doubts
