import os
import time
from functools import partial

import pytest

from nightreel.errors import NightreelError
from nightreel.processes import Worker


def signed(part):
    return part, os.getpid()


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)


def after(path, part):
    wait_for(path)
    return signed(part)


@pytest.fixture
def worker():
    with Worker() as started:
        started.start()
        yield started


def test_without_a_second_process_every_part_is_done_here(tmp_path):
    assert [*Worker().share(tmp_path, pytest.fail, [-2, 1, -3], here=abs)] == [2, 1, 3]


def test_parts_come_in_order_from_both_processes(worker, tmp_path):
    def here(part):
        (tmp_path / "go").touch()
        return signed(part)

    answers = worker.share(tmp_path, partial(after, tmp_path / "go"), range(50), here)
    parts, signatures = zip(*answers, strict=True)
    assert parts == (*range(50),)
    assert len({*signatures}) == 2


def test_a_value_that_is_sent_reaches_the_worker_once(worker, tmp_path):
    sent = worker.send(tmp_path, [1, 2])
    assert worker.run(tmp_path, list.pop, sent)() == 2
    assert worker.run(tmp_path, list.pop, sent)() == 1


def test_a_folder_that_cannot_be_written_in_is_named(worker, tmp_path):
    with pytest.raises(NightreelError, match=r"Cannot write in .*gone"):
        worker.send(tmp_path / "gone", 1)
    with pytest.raises(NightreelError, match=r"Cannot write in .*gone"):
        worker.run(tmp_path / "gone", abs, 1)()


def test_no_part_waits_behind_the_workers_other_task(worker, tmp_path):
    finished = worker.run(tmp_path, wait_for, tmp_path / "go")
    try:
        assert {pid for _, pid in worker.share(tmp_path, signed, range(5))} == {os.getpid()}
    finally:
        (tmp_path / "go").touch()
    finished()


def test_a_part_on_which_the_worker_fails_is_done_here(worker, tmp_path):
    assert [*worker.share(tmp_path, partial(divmod, 1), [1, 0], here=str)] == [(1, 0), "0"]
