"""Keep the fitted models in the database, as plain arrays."""

import sqlite3
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.models.base import Model
from generator.models.packing import pack, unpack
from generator.models.registry import model_named
from generator.models.visitors import VisitorModel

VISITORS = "visitors."  # begins the names of the arrays that serve people outside the build


def write_models(db: sqlite3.Connection, model: Model, visitors: VisitorModel) -> None:
    for name, array in (pack(model) | pack(visitors, VISITORS)).items():
        npy = BytesIO()
        np.save(npy, array, allow_pickle=False)
        db.execute("insert into model_arrays values (?, ?)", (name, npy.getbuffer()))


def read_model(db: sqlite3.Connection, model: str) -> Model:
    return unpack(model_named(model), _arrays(db, ""))


def read_visitor_model(db: sqlite3.Connection) -> VisitorModel:
    return unpack(VisitorModel, _arrays(db, VISITORS), VISITORS)


def _arrays(db: sqlite3.Connection, prefix: str) -> dict[str, NDArray[Any]]:
    rows = db.execute("select name, npy from model_arrays where name glob ?", [f"{prefix}*"])
    return {name: np.load(BytesIO(npy), allow_pickle=False) for name, npy in rows}
