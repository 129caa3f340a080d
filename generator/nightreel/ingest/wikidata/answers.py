"""Wikidata's answers, misses too, as they are kept from night to night.

They lie in two files of one format. The cache has all that this machine has been told, and when,
and may change on a night that leaves the output alone. `db/wikidata.json` has the questions of the
published build and the answers that it used: it tells whether anything is new, and stands in for
a cache that is lost.
"""

import json
import math
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from nightreel.domain.paths import DB, WIKIDATA_ANSWERS
from nightreel.domain.plain_text import counted
from nightreel.errors import NightreelError
from nightreel.ingest.options import WikidataOptions
from nightreel.ingest.sources.cache import cache_folder, replacing
from nightreel.ingest.wikidata.facts import UNRELEASED, Facts
from nightreel.ingest.wikidata.questions import Answer, kind_of
from nightreel.ingest.wikidata.service import Service
from nightreel.progress import Progress
from nightreel.setting_checks import validated

FORMAT = 1
FRESH = 20 * 3600  # seconds; under a day, since a nightly job does not start on the minute
ROUND = 30  # nights, in which every answer is refreshed once


@dataclass
class Stored:
    answers: dict[str, Answer | None] = field(default_factory=dict)  # None if not answered yet
    asked_at: dict[str, float] = field(default_factory=dict)
    waits: dict[str, float] = field(default_factory=dict)  # see `Service`

    @classmethod
    def read(cls, path: Path) -> Self:
        """Empty if the file is missing or damaged, since Wikidata can be asked again."""
        with suppress(OSError, ValueError, LookupError, TypeError, NightreelError):
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                return validated(cls, stored)
        return cls()

    def encode(self) -> bytes:
        stored = {"format": FORMAT, **vars(self)}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()


class Answers:
    """Without the `options` for asking, it makes no request and gives what is stored."""

    def __init__(self, out: Path, progress: Progress, options: WikidataOptions | None) -> None:
        self._path = cache_folder() / "wikidata" / f"answers-{FORMAT}.json"
        self._cache, self._progress = Stored.read(self._path), progress
        self._published = Stored.read(out / DB / WIKIDATA_ANSWERS).answers
        for question, answer in self._published.items():
            if self._cache.answers.get(question) is None:
                self._cache.answers[question] = answer
        self._service = Service(options, self._cache.waits) if options else None
        self._used: dict[str, Answer | None] = {}
        self._answered: set[str] = set()  # in this build
        self._unsaved = ""

    def to(self, questions: Iterable[str]) -> dict[str, Answer | None]:
        """The most wanted go first. Each new release is then a question too, after their list."""
        questions = [it for it in dict.fromkeys(questions) if kind_of(it) != "item"]
        for question in questions:
            if kind_of(question) == "releases" and self._cache.answers.get(question) is None:
                # The catalogue's end has moved. The list for its earlier end serves meanwhile.
                lists = (it for key, it in self._published.items() if kind_of(key) == "releases")
                self._cache.answers[question] = next(lists, None)
        if self._service:
            self._update(self._service, questions)
        self._used = {it: self._cache.answers.get(it) for it in self._with_items(questions)}
        return self._used

    def stored_items(self) -> list[Facts]:
        """The latest facts of every item, whichever question brought them."""
        answers, asked_at = self._cache.answers, self._cache.asked_at
        questions = sorted(answers, key=lambda it: asked_at.get(it, 0))
        stored = (
            facts for it in questions if kind_of(it) != "releases" for facts in answers[it] or ()
        )
        return [*{facts["id"]: facts for facts in stored}.values()]

    def are_as_published(self) -> bool:
        """After asking what is due of the published build's questions."""
        return self.to(self._published) == self._published

    def files(self) -> list[tuple[str, bytes]]:
        """For `db/`."""
        return [(WIKIDATA_ANSWERS, Stored(self._used).encode())]

    def notes(self) -> tuple[str, ...]:
        """What the owner should hear, even on a night with nothing new."""
        notes = [self._unsaved] if self._unsaved else []
        if self._service and self._service.fault:
            notes.append(
                f"Wikidata did not answer everything: {self._service.fault}. The build goes on "
                "with the answers that it has."
            )
        if pending := sum(it is None for it in self._used.values()):
            notes.append(f"Questions that the next build will put to Wikidata: {pending:,}")
        return tuple(notes)

    def _update(self, service: Service, questions: list[str]) -> None:
        """The list of releases brings more questions, so what is due is worked out again."""
        before = dict(self._cache.waits), dict(self._cache.asked_at)
        if due := service.askable(self._due(self._with_items(questions))):
            self._progress.say(f"Asking Wikidata {counted(len(due), 'question')}")
        try:
            while due:
                asking, due = due, []
                for answers in service.answers(asking):
                    self._keep(answers)
                    if any(kind_of(it) == "releases" for it in answers):
                        due = self._due(self._with_items(questions))
                        break
        finally:  # also after Ctrl-C
            if before != (self._cache.waits, self._cache.asked_at):
                self._save()

    def _with_items(self, questions: list[str]) -> list[str]:
        whole = []
        for question in questions:
            whole.append(question)
            if kind_of(question) == "releases":
                whole += (f"item {it['id']}" for it in self._cache.answers.get(question) or ())
        return whole

    def _due(self, questions: list[str]) -> list[str]:
        """Those with no answer, those on which new releases wait, and a share of the rest."""
        answers, asked_at, now = self._cache.answers, self._cache.asked_at, time.time()

        def is_urgent(question: str) -> bool:
            kind, answer = kind_of(question), answers.get(question)
            if answer is None or kind == "releases":
                return True
            return kind == "item" and any(UNRELEASED in facts for facts in answer)

        stale = [it for it in questions if not 0 <= now - asked_at.get(it, 0) < FRESH]
        others = [it for it in questions if not is_urgent(it)]
        ageing = sorted(
            (it for it in stale if not is_urgent(it)), key=lambda it: asked_at.get(it, 0)
        )
        # What was asked earlier in the day counts, so a second build asks nothing more.
        share = math.ceil(len(others) / ROUND) - (len(others) - len(ageing))
        return [*filter(is_urgent, stale), *ageing[: max(share, 0)]]

    def _keep(self, answers: dict[str, Answer]) -> None:
        for question, answer in answers.items():
            # A film seldom leaves Wikidata. More likely, a server lacks part of its data.
            self._cache.answers[question] = answer or self._cache.answers.get(question) or []
            self._cache.asked_at[question] = time.time()
        self._answered.update(answers)

    def _save(self) -> None:
        """For its owner alone, since the questions show what the members have seen."""
        folder, content = self._path.parent, self._with_other_builds().encode()
        try:
            with replacing(self._path) as file:
                file.write(content)
        except OSError as error:
            self._unsaved = (
                f"Cannot keep Wikidata's answers in {folder}: {error.strerror}. Set "
                "NIGHTREEL_CACHE to a folder that can be written to."
            )

    def _with_other_builds(self) -> Stored:
        """Another build may have saved its answers since this one read the cache."""
        ours, saved = self._cache, Stored.read(self._path)
        theirs = {it: at for it, at in saved.asked_at.items() if it not in self._answered}
        longer = {
            url: until for url, until in saved.waits.items() if until > ours.waits.get(url, 0)
        }
        return Stored(
            ours.answers | {it: saved.answers.get(it) for it in theirs},
            ours.asked_at | theirs,
            ours.waits | longer,
        )
