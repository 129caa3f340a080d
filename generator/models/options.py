"""A model's options, as the owner sets them under `[model_options]`.

A model declares them as a dataclass with defaults. Each field is a `Literal` of words, or a number
annotated with its `Range`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from generator.errors import NightreelError, nearest

T = TypeVar("T")


class Range(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class NoOptions:
    pass


def read_options(kind: type[T], given: Mapping[str, str | float]) -> T:
    """A `kind` with the given values in place of its defaults."""
    hints = get_type_hints(kind, include_extras=True)
    for name in given:
        if name not in hints:
            raise NightreelError(f"it has no option {name!r}. {_nearest(name, hints)}")
    return kind(**{name: _checked(name, value, hints[name]) for name, value in given.items()})


def _checked(name: str, value: str | float, hint: Any) -> Any:
    if get_origin(hint) is Literal:
        word = str(value).strip().lower()
        if word not in get_args(hint):
            raise NightreelError(f"{name} cannot be {value!r}. {_nearest(word, get_args(hint))}")
        return word
    number, (low, high) = get_args(hint)
    if isinstance(value, str) or not low <= value <= high or number(value) != value:
        given = repr(value) if isinstance(value, str) else f"{value:g}"
        wanted = "a whole number" if number is int else "a number"
        raise NightreelError(f"{name} cannot be {given}. It takes {wanted} from {low} to {high}.")
    return number(value)


def _nearest(word: str, known: Collection[str]) -> str:
    if not known:
        return "It takes none."
    return f"The nearest is {nearest(word, known)!r}, of: {', '.join(known)}."
