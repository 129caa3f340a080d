import os
import signal
from functools import partial
from multiprocessing import active_children

import pytest

from generator.alongside import alongside
from generator.errors import NightreelError


def test_every_item_of_both_comes_once_and_in_its_own_order():
    items = list(alongside("abc" * 1000, partial(range, 5000)))
    assert [item for item in items if isinstance(item, int)] == list(range(5000))
    assert "".join(item for item in items if isinstance(item, str)) == "abc" * 1000


def test_an_error_in_the_other_process_is_raised_here():
    with pytest.raises(ValueError, match="four"):
        list(alongside([], partial(int, "four")))


def test_a_killed_process_is_an_error_and_not_an_early_end():
    items = alongside([], partial(range, 10**9))
    next(items)
    os.kill(active_children()[0].pid, signal.SIGKILL)
    with pytest.raises(NightreelError, match="killed"):
        list(items)


def test_the_process_ends_when_its_reader_stops():
    items = alongside([], partial(range, 10**9))
    next(items)
    items.close()
    assert not active_children()
