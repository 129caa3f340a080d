"""Keep the fitted model in the database, as plain arrays."""

import sqlite3
from io import BytesIO

import numpy as np

from generator.models.base import Model
from generator.models.packing import pack, unpack
from generator.models.registry import model_named


def write_model(db: sqlite3.Connection, model: Model) -> None:
    for name, array in pack(model).items():
        npy = BytesIO()
        np.save(npy, array, allow_pickle=False)
        db.execute("insert into model_arrays values (?, ?)", (name, npy.getbuffer()))


def read_model(db: sqlite3.Connection, model: str) -> Model:
    rows = db.execute("select name, npy from model_arrays")
    arrays = {name: np.load(BytesIO(npy), allow_pickle=False) for name, npy in rows}
    return unpack(model_named(model), arrays)
