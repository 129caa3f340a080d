"""Check what the owner wrote in `nightreel.toml` against a dataclass.

A model declares its `[model_options]` as one, with defaults and with pydantic's `Field` for ranges.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, is_dataclass
from difflib import get_close_matches
from typing import TypeAlias, TypeVar

from nightreel.errors import NightreelError

T = TypeVar("T")
Given: TypeAlias = Mapping[str, object]


def validated(kind: type[T], values: Mapping[str, object]) -> T:
    """A `kind` with those of the values that it has a field for, in place of its defaults."""
    if not values:
        return kind()
    from pydantic import TypeAdapter, ValidationError  # slow to import

    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        expected = "It takes a path, in quotes" if fault["type"] == "path_type" else fault["msg"]
        raise NightreelError(
            f"{fault['loc'][0]} cannot be {fault['input']!r}. {expected}."
        ) from error


def nearest(word: str, known: Collection[str]) -> str:
    """A sentence that suggests the known name most like a mistyped one."""
    found = get_close_matches(word.lower(), known, n=1, cutoff=0)
    return f"The nearest known one is {found[0]!r}." if found else "There are none."


@dataclass(frozen=True)
class NoOptions:
    pass


def read_options(kind: type[T], given: Given) -> T:
    """A `kind` with the given values in place of its defaults. Words may be in any case."""
    assert is_dataclass(kind)
    known = [field.name for field in fields(kind)]
    for name in given:
        if name not in known:
            raise NightreelError(f"it has no option {name!r}. {nearest(name, known)}")
    words = {name: word.strip().lower() for name, word in given.items() if isinstance(word, str)}
    return validated(kind, {**given, **words})
