"""The tags that users gave to films."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from generator.data.catalogue import Films, commonest_spellings
from generator.data.files import DataFile
from generator.data.forms import TAGS
from generator.data.indexing import indices_of
from generator.data.notes import Notes
from generator.data.reader import read_table
from generator.data.table import MAX_NAME


def with_tags(films: Films, file: DataFile, notes: Notes) -> Films:
    """Each film's tags, with how many users gave them, however they spelled them."""
    table = read_table(file, TAGS, notes)
    usable = table["film"].rows(films.__contains__) & table["tag"].rows(_is_tag)
    notes.tally(
        (~usable).sum(), f"Rows of {file.name} with no usable tag or an unknown film, skipped"
    )
    table = table.where(usable)

    typed = table["tag"]
    uses = dict(zip(typed.values[1:], np.bincount(typed.codes)[1:].tolist(), strict=True))
    spelling = commonest_spellings(uses)
    names = sorted(set(spelling.values()))
    respelled = replace(typed, values=["", *(spelling[tag] for tag in typed.values[1:])])
    given = pd.DataFrame(
        {
            "film": table["film"].codes,
            "tag": indices_of(respelled, names),
            "user": table["user"].codes,
        }
    ).drop_duplicates()
    notes.tally(len(table) - len(given), f"Repeated tags in {file.name}, merged")

    counted = given.groupby(["film", "tag"]).size().reset_index(name="users")
    counted = counted.sort_values(["film", "users", "tag"], ascending=[True, False, True])
    film_ids = table["film"].values
    tags: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for film, tag, users in counted.itertuples(index=False, name=None):
        tags[film_ids[film]].append((names[tag], users))
    return films | {id_: replace(films[id_], tags=tuple(own)) for id_, own in tags.items()}


def _is_tag(cell: str) -> bool:
    return 0 < len(cell) <= MAX_NAME and "\n" not in cell
