"""A model's options, as the owner sets them under `[model_options]`.

A model declares them as a dataclass with defaults, and with pydantic's `Field` for their ranges.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import TypeAlias, TypeVar

from generator.errors import NightreelError
from generator.validation import nearest, validated

T = TypeVar("T")
Given: TypeAlias = Mapping[str, object]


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
