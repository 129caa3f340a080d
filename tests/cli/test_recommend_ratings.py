"""`nightreel recommend --ratings`."""

import csv
from dataclasses import replace

import pytest
from click.testing import CliRunner

from nightreel.cli.main import main
from nightreel.domain.scale import Scale
from tests.factories import changed, planted
from tests.ingest.tables import write as write_files
from tests.ingest.tables import zipped
from tests.store.builds import write


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("club")
    write(out, planted())
    return out


@pytest.fixture
def run(out, tmp_path):
    def run(text, *arguments, out=out):
        (tmp_path / "people.csv").write_text(text)
        arguments = ("--ratings", tmp_path / "people.csv", "--out", out, *arguments)
        return CliRunner().invoke(main, ["recommend", *arguments])

    return run


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


def test_each_person_gets_a_list_of_their_own(run):
    result = run("userId,movieId,rating\n007,1,5\nann,2,4.5\n007,4,4\n", "--csv", "--count", "25")
    assert result.stdout.startswith("userId,rank,movieId,title,")
    rows = rows_of(result)
    for person, genre, rated in (("007", "Comedy", {"1", "4"}), ("ann", "Horror", {"2"})):
        theirs = [row for row in rows if row["userId"] == person]
        assert [int(row["rank"]) for row in theirs] == list(range(1, 26))
        assert {row["genres"] for row in theirs[:10]} == {genre}
        assert not rated & {row["movieId"] for row in theirs}
        assert theirs[0]["reason"].removeprefix("Because you liked Film ") in rated


def test_a_liked_namesake_is_told_apart_by_its_year(run, tmp_path):
    films = tuple(film._replace(title="Emma", year=1900 + int(film.id)) for film in planted().films)
    write(tmp_path, replace(planted(), films=films))
    first, *_ = rows_of(run("movieId,rating\n1,5\n", "--csv", out=tmp_path))
    assert first["reason"] == "Because you liked Emma (1901)"


def test_a_genre_is_filtered_before_it_is_ranked(run):
    rows = rows_of(run("movieId,rating\n1,5\n", "--genre", "sci-fi", "--csv"))
    assert [(row["userId"], row["genres"]) for row in rows] == [("you", "Sci-Fi")] * 20


def test_ratings_and_predictions_are_on_the_owners_scale(run, tmp_path):
    write(tmp_path, changed(planted(), scale=Scale(1, 10)))
    five = rows_of(run("movieId,rating\n1,4.5\n2,1\n", "--csv"))
    ten = rows_of(run("movieId,rating\n1,9\n2,2\n", "--csv", out=tmp_path))
    for one, other in zip(five, ten, strict=True):
        assert one["movieId"] == other["movieId"]
        doubled = 2 * float(one["predicted_rating"])
        assert float(other["predicted_rating"]) == pytest.approx(doubled, abs=0.021)


def test_an_unknown_film_is_counted_and_its_rater_still_served(run):
    result = run("userId,movieId,rating\nann,1,5\nbob,9999,5\n", "--csv")
    assert "1 of 2. The first is '9999'" in result.stderr
    reasons = [row["reason"] for row in rows_of(result) if row["userId"] == "bob"]
    assert len(reasons) == 20
    assert reasons[0].startswith("Popular in ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("movieId,rating\n9999,5\n", "No film in the file"),
        ("movieId,rating\n1,9\n", "line 2"),
        ("movieId,rating\n", "no ratings"),
    ],
)
def test_a_file_that_cannot_be_used_prints_no_list(run, text, cause):
    result = run(text, "--csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_an_export_is_on_its_own_scale_and_what_it_has_seen_stays_out(run, tmp_path):
    films = tuple(film._replace(title=f"No. {film.id}x", year=2000) for film in planted().films)
    write(tmp_path, changed(replace(planted(), films=films), scale=Scale(1, 10)))
    plain = [row["movieId"] for row in rows_of(run("movieId,rating\n1,9\n", "--csv", out=tmp_path))]
    header = "Date,Name,Year,Letterboxd URI"
    files = {
        "ratings.csv": f"{header},Rating\n2024-01-01,No. 1x,2000,a,4.5\n",
        "watched.csv": f"{header}\n,No. {plain[0]}x,2000,b\n,No. {plain[1]}x,2002,c\n",
    }
    for export in zipped(tmp_path / "a.zip", files), write_files(tmp_path / "a", files):
        arguments = ["--ratings", export, "--out", tmp_path, "--csv", "--count", "18"]
        rows = rows_of(CliRunner().invoke(main, ["recommend", *arguments]))
        assert [(row["userId"], row["movieId"]) for row in rows] == [("you", f) for f in plain[2:]]
    alone = rows_of(run(files["ratings.csv"], "--csv", out=tmp_path))
    assert [row["movieId"] for row in alone] == plain


def test_it_takes_a_user_or_a_file(run, out):
    assert run("movieId,rating\n1,5\n", "10").exit_code == 2
    assert CliRunner().invoke(main, ["recommend", "--out", out]).exit_code == 2
