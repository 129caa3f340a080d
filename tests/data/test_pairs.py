import pytest

from generator.data.pairs import read_pairs, read_people
from generator.data.scale import Scale
from generator.errors import NightreelError
from tests.data.tables import write

TEN = Scale(1, 10)


@pytest.fixture
def saved(tmp_path):
    return lambda text: write(tmp_path, {"given.csv": text}) / "given.csv"


def test_pairs_keep_their_order_spelling_and_repeats(saved):
    path = saved("\ufeffMovie ID;User ID;rating\r\n9;007;\r\n\r\n1;NA;x\r\n9;007;4\r\n")
    assert read_pairs(path) == [("007", "9"), ("NA", "1"), ("007", "9")]
    assert read_pairs(saved("userId,movieId\n")) == []


def test_people_keep_the_owners_scale_and_their_latest_rating(saved):
    path = saved(
        "userId,movieId,rating,date\nb,2,9,2024-02-01\nb,2,3,2024-01-01\na,5,7.5,\na,6,,\n"
    )
    assert read_people(path, TEN) == [("a", "5", 7.5), ("b", "2", 9)]


def test_one_person_needs_no_name(saved):
    assert read_people(saved("movie_id,average_rating,rating\n1,3.9,2\n"), TEN) == [("you", "1", 2)]


def test_faults_are_named(saved, tmp_path):
    with pytest.raises(
        NightreelError, match="line 2: the rating “11” is outside the scale of 1 to"
    ):
        read_people(saved("user,film,rating\na,1,11\n"), TEN)
    with pytest.raises(NightreelError, match="line 3: the film is missing"):
        read_pairs(saved("user,film\na,1\nb\n"))
    with pytest.raises(NightreelError, match=r"Cannot read .*absent\.csv"):
        read_pairs(tmp_path / "absent.csv")
