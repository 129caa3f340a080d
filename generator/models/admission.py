"""Refuse a model before it starts, if its options are wrong or it would run out of memory."""

from generator.errors import NightreelError
from generator.folders import SETTINGS
from generator.machine import machine_memory
from generator.models.base import Model, Training
from generator.models.options import read_options
from generator.models.registry import model_named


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
