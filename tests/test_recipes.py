"""The recipes in docs/, run as far as they can be without their hosts."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.club import RATINGS, export, links, nightreel, query

DOCS = Path(__file__).parents[1] / "docs"
WORKFLOW = yaml.safe_load((DOCS / "recipes/nightly.yml").read_text())
STEPS = {step.get("name", step.get("uses")): step for step in WORKFLOW["jobs"]["build"]["steps"]}
GUARD = STEPS["Keep private members out of a public repository"]
CARRIED = STEPS["Carry db/ from night to night"]["with"]["path"]


def run(step, folder, **secrets):
    """Run a step as the runner does, with the secrets that the workflow hands it and no others."""
    given = {name: secrets.get(name, "") for name in step["env"]}
    path = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.defpath])
    environment = os.environ | given | {"PATH": path}
    command = ["bash", "-e", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def checkout(folder, ratings=RATINGS):
    export(folder / "ratings.csv", ratings)
    (folder / "nightreel.toml").write_text('source = "ratings.csv"')
    return folder


def test_two_nights_on_fresh_runners_keep_the_links_the_history_and_the_guard(tmp_path):
    nights = [checkout(tmp_path / str(count), RATINGS[:count]) for count in (140, 144, 70)]
    results = []
    for before, folder in zip([None, *nights], nights, strict=False):
        if before:
            shutil.copytree(before / CARRIED, folder / CARRIED, copy_function=shutil.copy)
        results.append(run(STEPS["Build"], folder, NIGHTREEL_SECRET="s" * 32))
    first, second, _ = nights
    assert [result.returncode for result in results] == [0, 0, 1]
    assert "cut off" in results[2].stderr
    assert links(second) == links(first)
    assert all((second / "site" / page).exists() for page in links(second).values())
    assert query(second, "select ratings from history") == [(140,), (144,)]


def test_a_runner_that_was_given_no_secret_stops_rather_than_make_one_each_night(tmp_path):
    result = run(STEPS["Build"], checkout(tmp_path))
    assert result.returncode == 1
    assert "NIGHTREEL_SECRET is empty" in result.stderr


@pytest.mark.parametrize(
    ("answer", "members", "code"),
    [
        ("echo true", "private", 0),
        ("echo false", "public", 0),
        ("echo false", "private", 1),
        ("exit 1", "private", 1),
    ],
)
def test_private_members_need_a_private_repository(tmp_path, answer, members, code):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/gh").write_text(f"#!/bin/sh\n{answer}\n")
    (tmp_path / "bin/gh").chmod(0o755)
    (tmp_path / "nightreel.toml").write_text(f'members = "{members}"')
    assert run(GUARD, tmp_path).returncode == code


@pytest.mark.parametrize("recipe", ["recipes/nightreel.service", "hosting.md"])
def test_the_command_of_the_service_and_of_the_cron_line_builds(tmp_path, recipe):
    text = (DOCS / recipe).read_text().replace("/srv/films", str(checkout(tmp_path)))
    arguments = re.search(r"/opt/nightreel/bin/nightreel (build [^>\n]*)", text)[1]
    assert nightreel(*shlex.split(arguments)).exit_code == 0
    assert (tmp_path / "site/index.html").exists()
