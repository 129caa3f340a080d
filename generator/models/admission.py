"""Refuse a model before it starts, if its options are wrong or it would run out of memory."""

import os
import sys
from contextlib import suppress
from math import inf
from pathlib import Path

from generator.errors import NightreelError
from generator.folders import SETTINGS
from generator.models.base import Model, Training
from generator.models.options import read_options
from generator.models.registry import model_named

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class TooLargeError(NightreelError):
    """The model cannot fit this data on this machine, though another might."""


def admit(name: str, training: Training) -> type[Model]:
    """The model of this name, if it can be fitted on `training`."""
    model = model_named(name)
    try:
        read_options(model.OPTIONS, training.options)
    except NightreelError as error:
        raise NightreelError(f"{SETTINGS}, [model_options] of {name}: {error}") from error
    needed, there = model.memory(training), machine_memory()
    if needed > there:
        ratings = training.ratings
        raise TooLargeError(
            f"{name} needs about {needed / 1e9:,.1f} GB of memory for {ratings.n_users:,} users "
            f"and {ratings.n_films:,} films, and this machine has {there / 1e9:,.1f} GB. "
            "Choose another model, or a larger machine."
        )
    return model


def machine_memory() -> float:
    """In bytes: the machine's, or its container's if that is less."""
    if sys.platform == "win32":
        return inf  # it has no sysconf; and it refuses an allocation, where Linux kills later
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        memory = min(memory, int(CONTAINER_LIMIT.read_text()))
    return memory
