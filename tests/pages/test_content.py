"""What each kind of page says, for builds that have more or less to tell."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from nightreel.domain.film import Film
from nightreel.domain.scale import Scale
from nightreel.evaluation.validation import Quality, Trained
from nightreel.models.base import Epoch
from nightreel.models.classic.baselines import Popular
from nightreel.store.read import open_build
from nightreel.store.sql import run_query
from tests.factories import changed, ratings_of, training_on
from tests.pages.sites import (
    broken_links,
    club,
    pages_of,
    rendered,
    site_of,
    small,
    with_films,
    with_metadata,
    words_of,
)
from tests.store.builds import write


@pytest.fixture(scope="module")
def plain():
    return site_of(small())


@pytest.fixture(scope="module")
def rich():
    return site_of(with_metadata(small()))


def edited(tmp_path, sql):
    database = write(tmp_path, small())
    with closing(sqlite3.connect(database)) as db:
        db.executescript(sql)
    return rendered(database)


def top_list(html):
    return re.search(r'<ol id="list".*?</ol>', html, re.S)[0]


def test_a_film_page_shows_its_metadata(rich):
    html = rich["films/1.html"]
    for text in (
        *("80 min", "Directed by Agnès Varda", "no one can hear you test", "The plot of number 0."),
        *("Cast Zoë Lead", "The Trilogy", "Ealing Studios", "Tags cult", "Keywords heist"),
    ):
        assert text in words_of(html)
    assert 'href="https://www.imdb.com/title/tt0000417/"' in html
    assert 'href="https://www.themoviedb.org/movie/775"' in html
    assert 'href="../search.html?q=Zo%C3%AB%20Lead"' in html


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("films/1.html", "<dl>"),
        ("films/1.html", "Directed by"),
        ("films/1.html", "TMDB"),
        ("finder.html", "min_minutes"),
        ("insights.html", "Directors"),
        ("insights.html", "Companies"),
        ("index.html", "Be kind."),
    ],
)
def test_a_section_is_there_only_when_it_has_something_to_show(plain, rich, path, text):
    assert text in rich[path]
    assert text not in plain[path]


@pytest.mark.parametrize("private", [True, False])
def test_titles_alone_make_a_site_with_no_hole_in_it(private):
    site = site_of(club(), private=private)
    for path, html in pages_of(site).items():
        assert not re.search(r"\b(None|nan|Genres?|By decade|Years)\b", words_of(html)), path
    assert "A mean of 7.0 from 5 ratings" in words_of(site["films/1.html"])


def test_a_film_page_shows_its_figures_and_why_each_film_is_similar(tmp_path):
    site = edited(
        tmp_path,
        """
        update films set ratings_count = 4, mean_rating = 4.5, weighted_rating = 4.06, tier = 'Good'
        where id = '1';
        delete from film_ratings where film_id = '1';
        insert into film_ratings values ('1', 3, 1), ('1', 5, 3);
        update similar_films set reason = 'Reason ' || rank;
        """,
    )
    html = site["films/1.html"]
    assert "4.1 weighted rating Good tier" in words_of(html)
    assert "1 rated it 3, 3 rated it 5" in html
    assert re.findall(r'<rect x="(\d+).*?height="(\d+)"', html) == [("50", "33"), ("90", "100")]
    assert re.findall(r"Reason (\d+)", html) == [str(rank) for rank in range(1, 21)]
    assert "No one has rated it yet" in site["films/45.html"]


def test_an_entry_gives_its_stars_and_no_match_and_then_its_reason(tmp_path):
    site = edited(
        tmp_path,
        """
        update recommendations set match = 90, predicted_rating = 4.26,
            added_at = iif(rank = 2, '2024-04-25T03:00:00Z', '2024-04-24T03:00:00Z'),
            because_film_id = iif(rank = 1, '7', null),
            reason = iif(rank = 1, null, 'Popular in Horror')
        """,
    )
    entries = re.split("<li [^>]*>", top_list(site["users/1.html"]))[1:]
    first, second = (words_of(f"<main>{entry}</main>") for entry in entries[:2])
    assert first.endswith("Horror ★ 4.3 predicted Because you liked Film 7")
    assert second.endswith("Sci-Fi ★ 4.3 predicted New Popular in Horror")
    assert sum("<mark>" in entry for entry in entries) == 1


def test_new_shows_in_a_genres_list_too(tmp_path):
    added = "update genre_recommendations set added_at = '2024-04-30T03:00:00Z' where rank = 1"
    html = edited(tmp_path, added)["users/1.html"]
    assert (html.count("<mark>New</mark>"), top_list(html).count("<mark>")) == (3, 0)


def test_a_liked_namesake_is_told_apart_by_its_year(tmp_path):
    site = edited(
        tmp_path,
        """
        update recommendations set because_film_id = '7';
        update films set title = 'Titanic', year = 1997
        where id in (select '7' union select film_id from recommendations where rank = 1);
        """,
    )
    reason = "Because you liked Titanic (1997)"
    assert reason in words_of(site["users/1.html"])
    with closing(open_build(tmp_path)) as db:
        rows = run_query(db, "recommend", user=1).fetchall()
    assert {(row["title"] == "Titanic", row["reason"]) for row in rows} == {
        (True, reason),
        (False, "Because you liked Titanic"),
    }


def test_a_model_with_no_reasons_and_no_predictions_leaves_them_out(tmp_path):
    site = edited(
        tmp_path,
        "update recommendations set predicted_rating = null, because_film_id = null, "
        "reason = null, match = 50",
    )
    assert top_list(site["users/1.html"]).count("</h3><p></p></li>") == 20


def test_a_user_page_pictures_their_taste_and_lists_only_liked_favourites(plain):
    assert "Most watched: Comedy" in plain["users/1.html"]
    site = site_of(club(rare_ratings=[(0, 2, 5.0)]))
    assert "Favourites Jaws ★ 10 Taste" in words_of(site["users/member-ann.html"])
    assert "Favourites" not in site["users/member-bob.html"]


def test_a_member_with_no_history_is_not_told_that_the_list_comes_from_one(tmp_path):
    site = edited(tmp_path, "delete from ratings; update users set ratings_count = 0")
    assert "knows nothing of this member's taste yet" in words_of(site["users/1.html"])
    assert "Chosen from" not in site["users/1.html"]


def test_each_insight_has_a_text_alternative_and_its_numbers(plain):
    figures = re.findall(r"<figure.*?</figure>", plain["insights.html"], re.S)
    assert [re.search("<h3>(.*?)</h3>", figure)[1] for figure in figures] == [
        *("How people rate", "Activity", "The long tail", "Sparsity"),
        *("Genres", "Genres by rating", "Films by year"),
    ]
    assert all('<svg role="img" aria-label=' in figure and "<td>" in figure for figure in figures)
    assert sum(map(int, re.findall(r"<td>(\d+)</td></tr>", figures[1]))) == 12 * 12
    assert f"{12 * 12 / (12 * 45):.1%} of the house" in figures[3]


def test_the_models_page_draws_each_part_and_the_quality_beside_most_popular():
    dataset = small()
    curve = [Epoch("ranking", n, 9 / n) for n in (1, 2, 3)] + [Epoch("stars", 1, 2, 0.8, 0.9)]
    model = Popular.fit(training_on(dataset.members.ratings, dataset.films))
    trained = Trained(model, Quality("latest", 30, 0.25, 0.125, None, None), curve)
    words = words_of(site_of(dataset, trained=trained)["models.html"])
    assert re.findall(r"(Loss|Error): (\w+)", words) == [
        ("Loss", "ranking"),
        ("Loss", "stars"),
        ("Error", "stars"),
    ]
    assert "This site 0.250 Most popular first 0.125" in words
    assert "hold-out RMSE ends at 0.900" in words
    assert "Predicting the rating" not in words
    assert "Ratings nDCG@20 Most popular 2024-05-01" in words
    assert "its RMSE above" not in words
    trained = replace(trained, quality=replace(trained.quality, rmse=0.89, mean_rmse=1.1))
    assert "its RMSE above can differ" in words_of(site_of(dataset, trained=trained)["models.html"])


def test_a_clubs_pages_tell_members_from_others_and_have_no_empty_column(tmp_path):
    site = edited(
        tmp_path, "update dataset set background_users = 2149; update build set private = 1"
    )
    assert "Members 12 People outside the club 2,149" in words_of(site["insights.html"])
    assert re.search(
        r"Model Members Films 2024-05-01 \S+ \w+ 12 45$", words_of(site["models.html"])
    )


def test_a_company_counts_once_however_it_is_spelt():
    companies = [
        ("Columbia Pictures", "Metro-Goldwyn-Mayer"),
        ("Columbia Pictures", "Columbia Pictures Corporation", "Metro-Goldwyn-Mayer"),
        ("COLUMBIA", "Metro Goldwyn Mayer (MGM)", "20th Century Fox"),
        ("20th Century Fox", "Twentieth Century Fox Film Corporation", "Columbia Films Ltd."),
        ("Fox Searchlight Pictures",),
    ]
    changes = {f"f{n + 1}": {"companies": companies[n % 5]} for n in range(45)}
    words = words_of(site_of(with_films(small(), **changes))["insights.html"])
    assert words.endswith(
        "Company Films Columbia Pictures 36 Metro-Goldwyn-Mayer 27 20th Century Fox 18 "
        "Fox Searchlight Pictures 9"
    )


def test_only_the_models_page_bears_the_date(plain):
    later = site_of(small(), built_at="2031-07-09T03:00:00Z", fingerprint="second")
    feeds = {path for path in plain if path.endswith(".atom")}  # a first build dates every entry
    assert {path for path in plain if plain[path] != later[path]} == {"models.html", *feeds}
    assert "2031-07-09" in later["models.html"]


def test_new_totals_leave_the_pages_that_do_not_show_them_unchanged(plain, tmp_path):
    later = edited(
        tmp_path,
        "update dataset set users = 99; update films set ratings_count = 2 * ratings_count",
    )
    changed = {path for path in plain if plain[path] != later[path]}
    assert "index.html" in changed
    changed -= {path for path in changed if path.endswith(".year.html")}  # which show films' votes
    assert not [path for path in changed if path.startswith(("users/", "browse/"))]


def test_the_home_page_owns_up_to_a_stand_in(plain):
    assert "could not be downloaded" in site_of(small(), stand_in=True)["index.html"]
    assert "could not be downloaded" not in plain["index.html"]


def test_datasette_is_linked_only_where_there_is_one(plain):
    assert "<a hidden data-served" in plain["films/1.html"]
    html = site_of(small(), datasette_url="https://data.example.org/")["films/1.html"]
    assert '<a href="https://data.example.org/">Data</a>' in html
    assert "data-served" not in html


@pytest.mark.parametrize(
    ("low", "high", "mean"), [(0, 100, "70"), (1, 5, "3.5"), (-10, 10, "4.0"), (0, 1, "0.7")]
)
def test_ratings_are_shown_on_the_owners_scale(low, high, mean):
    site = site_of(changed(club(), scale=Scale(low, high)))
    assert f"A mean of {mean} from 5 ratings" in words_of(site["films/1.html"])
    assert f"out of {high}" in site["users/member-ann.html"]
    columns = re.findall(r'<rect x="(.*?)".*?width="(.*?)"', site["films/1.html"])
    assert all(0 <= float(x) <= 100.1 - float(width) for x, width in columns)


@pytest.mark.parametrize("private", [True, False])
def test_one_rating_of_one_film_makes_a_whole_site(private):
    one = club()
    one = changed(one, ids=("ann",), films=one.films[:1], ratings=ratings_of([(0, 0, 4.0)]))
    site = site_of(one, private=private, model="nightreel")
    heading = "Nothing to recommend yet" if private else "Nothing is left to recommend"
    assert heading in site["users/ann.html"]
    assert "Too little is known of this film" in site["films/1.html"]
    assert broken_links(site) == []


def test_a_users_usual_rating_is_one_that_they_gave_on_any_scale():
    dataset = changed(small(), scale=Scale(1, 4))
    stars = np.where(np.arange(len(dataset.members.ratings)) % 4, 3.75, 1.25).astype(np.float32)
    dataset = changed(dataset, ratings=replace(dataset.members.ratings, stars=stars))
    assert "The usual rating is 3 out of 4." in site_of(dataset)["users/1.html"]


def test_a_few_known_years_are_not_taken_for_the_catalogues(tmp_path):
    site = edited(tmp_path, "update films set year = null where position > 2")
    assert not re.search("up to|ends in", words_of(site["index.html"]))
    assert "Films by year" not in site["insights.html"]
    assert '"lastYear":null' in site["assets/data/films.js"]


def test_a_film_that_is_not_out_does_not_end_the_catalogue():
    dataset = small()
    last = max(film.year for film in dataset.films)
    planned = Film("planned", "Planned", last + 3, unreleased=True)
    ratings = dataset.members.ratings
    ratings = ratings_of(
        [*zip(ratings.users, ratings.films, ratings.stars, ratings.times, strict=True)],
        n_films=len(dataset.films) + 1,
    )
    site = site_of(changed(dataset, (*dataset.films, planned), ratings=ratings))
    assert '"Planned"' in site["assets/data/films.js"]
    assert f'"lastYear":{last},' in site["assets/data/films.js"]


def test_best_rated_holds_no_film_below_the_usual(tmp_path):
    site = edited(tmp_path, "update films set mean_rating = 1 where chart_rank > 2")
    shelf = re.search(r"<h2>Best rated .*?</ol>", site["index.html"], re.S)[0]
    assert shelf.count("<li>") == 2
