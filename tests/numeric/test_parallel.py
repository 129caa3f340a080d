from threading import Event

import pytest

from nightreel.numeric.parallel import WORKERS, in_background, in_parallel


def test_results_come_in_order():
    assert list(in_parallel(lambda n: n * n, range(50))) == [n * n for n in range(50)]


def test_work_stays_only_a_little_ahead_of_the_reader():
    blocks = iter(range(1000))
    results = in_parallel(str, blocks)
    assert next(results) == "0"
    assert next(blocks) == WORKERS + 1
    results.close()


def test_a_failure_reaches_the_reader():
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda n: 1 / n, [2, 1, 0]))


def test_background_work_begins_unasked_and_fails_in_the_reader():
    begun = Event()

    def share(parts):
        begun.set()
        return 1 / parts

    with pytest.raises(ZeroDivisionError), in_background(share, 0):
        assert begun.wait(60)
    done = []
    with in_background(done.append, 4):
        pass
    assert done == [4]
