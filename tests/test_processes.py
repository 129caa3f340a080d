import os
import time
from functools import partial

import pytest

from nightreel import processes
from nightreel.processes import Worker


def signed(part):
    return part, os.getpid()


def test_without_a_second_process_every_part_is_done_here(tmp_path):
    answers = Worker().share(tmp_path, range(5), there=pytest.fail, here=abs)
    assert sorted(answers) == [0, 1, 2, 3, 4]


def test_shared_parts_are_each_done_once_and_by_both_processes(tmp_path, monkeypatch):
    def here(part):
        while not any(tmp_path.iterdir()) and part == 49:  # until the worker has answered once
            time.sleep(0.01)
        return signed(part)

    monkeypatch.setattr(processes, "TASKS_AHEAD", 5)
    with Worker() as worker:
        worker.start()
        answers = sorted(worker.share(tmp_path, range(50), signed, here))
    assert [part for part, _ in answers] == [*range(50)]
    assert answers[0][1] != os.getpid() == answers[-1][1]
    assert not any(tmp_path.iterdir())


def test_a_part_on_which_the_worker_fails_is_done_here(tmp_path):
    with Worker() as worker:
        worker.start()
        assert worker.run(tmp_path, abs, -1)() == 1
        answers = worker.share(tmp_path, [0], there=partial(divmod, 1), here=str)
        time.sleep(0.1)  # or the part would be taken back before the worker had tried it
        assert [*answers] == ["0"]
