"""A year in review, of a member and of the club."""

import re

import pytest
from playwright.sync_api import expect

from tests.factories import planted
from tests.pages.film_club import club_database, edit, files, noon
from tests.pages.sites import broken_links, save, site_of, words_of
from tests.pages.test_browser import overflow, serious_violations

ANNS = "users/ann.year.html"
MONTHLY = [("ann", str(month), f"2026-{month:02}-15") for month in range(1, 13)]


@pytest.fixture
def database(tmp_path):
    return club_database(tmp_path)


def years_in(html):
    """The words of each year of a page."""
    found = re.findall(r'<article id="in-(\d+)"(.*?)</article>', html, re.S)
    return {int(year): words_of(f"<main {part}</main>") for year, part in found}


def rated(member, films, day, rating=4):
    return [(member, str(film), rating, noon(day)) for film in films]


def test_a_film_goes_by_its_viewings_or_else_by_its_rating(database):
    viewings = [("ann", "1", "2025-12-31"), ("ann", "2", "2026-03-01"), ("ann", "2", "2026-05-01")]
    watched = [("ann", "4", noon("2026-03-09"), 0), ("ann", "5", None, 0)]
    edit(database, viewings=viewings, ratings=rated("ann", [1, 3], "2026-01-05"), watched=watched)
    years = years_in(files(database)[ANNS])
    assert "Films 1 Hours 2" in years[2025]
    assert "Films 3 Viewings 4 Hours 6" in years[2026]
    assert "Month Films Jan 1 Mar 2 May 1" in years[2026]
    assert "Month Hours Jan 1.5 Mar 3 May 1.5" in years[2026]
    assert "the day watched is not known: 2 viewings" in years[2026]
    assert "In no year: 1 film with no date" in years[2026]


@pytest.mark.parametrize(
    ("released", "count", "counts"),
    [(1990, 4, True), (1990, 5, False), ("null", 5, False), (2025, 9, True), (2025, 10, False)],
)
def test_a_day_of_catching_up_is_no_day_of_viewing(database, released, count, counts):
    ratings = rated("ann", range(2, 2 + count), "2026-06-06")
    edit(database, f"update films set year = {released}", ratings=ratings, viewings=MONTHLY[:1])
    words = years_in(files(database)[ANNS])[2026]
    assert f"Films {1 + count * counts} Hours" in words
    assert (f"Left out: {count} films" in words) != counts


def test_what_is_not_known_is_said(database):
    edit(
        database,
        "update films set minutes = null, language = null where id in ('1', '2')",
        "delete from film_credits where film_id = '1'",
        viewings=MONTHLY,
        ratings=rated("bob", range(1, 31), "2026-06-06"),
    )
    site = files(database)
    words = years_in(site[ANNS])[2026]
    assert "Films 12 Hours, at least 15" in words
    assert "The running time of 2 films is not known" in words
    assert "The director of 1 film is not known here. The language of 2 films" in words
    assert "Akira Kurosawa came first, with 6 films" in words
    assert "French came first, with 10 films. Known for 10 of 12 films" in words
    assert re.search(
        "no year to show yet.*Left out: 30 films", words_of(site["users/bob.year.html"])
    )


def test_among_friends_the_rest_are_the_other_members(database):
    scores = {"ann": (5, 1, 4), "bob": (2, 4, 4.5), "cleo": (3, 5, 4.5)}
    ratings = [
        (member, str(film), rating, noon("2026-02-02"))
        for member, given in scores.items()
        for film, rating in enumerate(given, 1)
    ]
    edit(database, ratings=ratings, nights=[(1, "2026-02-02", "1", None)])
    site = files(database)
    own, club = years_in(site[ANNS])[2026], years_in(site["year.html"])[2026]
    assert "Favourites Film 1 1990 ★ 5 in February Film 3 1990 ★ 4 in February The" in own
    assert "more than the rest did Film 1 1990 ★ 5 against 2.5 from cleo and bob Liked" in own
    assert "less than the rest did Film 2 1990 ★ 1 against 4.5 from cleo and bob How" in own
    assert "Films 3 Viewings 9 Hours between you 14 Film nights 1" in club
    assert "Favourites Film 3 1990 ★ 4.3 from 3 of you" in club
    assert "Most divisive Film 2 1990 ★ 5 to 1 cleo against ann" in club
    assert broken_links(site) == []


def test_a_private_members_year_draws_on_nothing_that_is_unpublished(tmp_path):
    database = club_database(tmp_path, "private")
    edit(
        database,
        "update users set page = 'users/secret' || position || '.html'",
        "update films set members_count = 5, members_mean = 2.2 where id = '1'",
        ratings=rated("ann", [1, 2], "2026-02-02", 5),
    )
    site = files(database)
    html = site["users/secret0.year.html"]
    assert "★ 5 against 2.2 from 5 members How" in words_of(html)
    assert not re.search(r"\bann\b", html)
    assert '<meta name="robots" content="noindex' in html
    assert html.index('<meta name="referrer" content="no-referrer">') < html.index("<link")
    assert [path for path in site if ".year.html" in site[path] and "secret" not in path] == []
    edit(
        database, ratings=rated("bob", [2], "2026-02-02", 1), viewings=[("bob", "2", "2026-02-02")]
    )
    assert files(database)["users/secret0.year.html"] == html


def test_a_crowd_has_no_years():
    site = site_of(planted(n_users=100, n_films=45, per_user=12))
    assert not [path for path, text in site.items() if "year.html" in path + text]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_latest_full_year_comes_first_and_the_others_can_be_reached(
    page, database, tmp_path, theme
):
    others = [("ann", str(film), "2027-01-01") for film in range(20, 35)]
    viewings = [*MONTHLY, *others, ("ann", "1", "2019-07-07")]
    edit(database, viewings=viewings, ratings=rated("ann", [1], "2026-01-15"))
    folder = save(files(database), tmp_path / "site")
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((folder / "users/ann.html").as_uri())
    page.get_by_role("link", name="Year in review").click()
    page.wait_for_url("**/ann.year.html")  # until its style has loaded, every year is there
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text("ann's 2026 in films")
    assert (overflow(page), serious_violations(page)) == (0, [])
    for year in "2019", "2027":
        page.get_by_role("link", name=year, exact=True).click()
        expect(heading).to_have_text(f"ann's {year} in films")
    page.get_by_role("link", name="The club's year").click()
    page.wait_for_url("**/year.html")
    expect(heading).to_have_text("The club's 2026 in films")
