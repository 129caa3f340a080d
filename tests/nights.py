"""A pytest plugin with the fixture `night`."""

import shutil

import pytest

from tests.club import built, export


@pytest.fixture(scope="session")
def first_night(tmp_path_factory):
    out = tmp_path_factory.mktemp("first-night")
    built(out, "--data", export(out / "ratings.csv"))
    return out


@pytest.fixture
def night(first_night, tmp_path_factory):
    """A folder of the test's own, with the club's ratings.csv and last night's private build."""
    return shutil.copytree(first_night, tmp_path_factory.mktemp("night") / "club")
