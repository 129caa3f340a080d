"""Turn a fitted model into named plain arrays and back, so that storing it needs no pickle."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

T = TypeVar("T")

SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(model: Any, prefix: str = "") -> dict[str, NDArray[Any]]:
    """The fields of a dataclass, under dotted names where they nest."""
    arrays: dict[str, NDArray[Any]] = {}
    for field in fields(model):
        name, value = prefix + field.name, getattr(model, field.name)
        if is_dataclass(value):
            arrays |= pack(value, f"{name}.")
        elif isinstance(value, csr_array):
            arrays |= {f"{name}.{part}": np.asarray(getattr(value, part)) for part in SPARSE_PARTS}
        else:
            arrays[name] = np.asarray(value)
    return arrays


def unpack(kind: type[T], arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> T:
    """The `kind` that `pack` made these arrays from."""
    assert is_dataclass(kind)
    values: dict[str, Any] = {}
    for field in fields(kind):
        name = prefix + field.name
        if isinstance(field.type, type) and is_dataclass(field.type):
            values[field.name] = unpack(field.type, arrays, f"{name}.")
        elif name in arrays:
            array = arrays[name]
            values[field.name] = array if array.ndim else array.item()
        else:
            data, indices, indptr, shape = (arrays[f"{name}.{part}"] for part in SPARSE_PARTS)
            values[field.name] = csr_array((data, indices, indptr), shape=tuple(shape))
    return kind(**values)
