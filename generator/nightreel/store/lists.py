"""Write the users' lists and the similar lists, a block at a time as they are made."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from nightreel.domain.list_entry import SCORE_DECIMALS
from nightreel.domain.scale import Scale
from nightreel.lists.personal import Listed
from nightreel.lists.similar import SimilarRows
from nightreel.numeric.arrays import Floats, Mask
from nightreel.store.insert import Texts, insert_columns, texts

RATING_DECIMALS = 3


def _entry_columns(
    listed: Listed, kept: Mask, user_ids: Texts, film_ids: Texts, scale: Scale
) -> dict[str, NDArray[Any]]:
    """Those that every table of lists has, with NaN for null."""
    picks = listed.picks.where(kept)
    return {
        "user_id": user_ids[picks.users],
        "rank": picks.ranks,
        "film_id": film_ids[picks.films],
        "score": _rounded(picks.scores),
        "predicted_rating": predicted_ratings(picks.stars, scale),
        "because_film_id": film_ids[picks.because],
        "reason": texts(listed.phrases)[listed.reasons[kept]],
        "match": picks.matches,
    }


def predicted_ratings(stars: Floats, scale: Scale) -> Floats:
    """Predicted stars as ratings that the owner's scale allows."""
    ratings = scale.from_stars(stars.astype(np.float64))
    return ratings.round(RATING_DECIMALS).clip(scale.low, scale.high)


def write_top_lists(
    db: Database, blocks: Iterable[Listed], user_ids: Texts, film_ids: Texts, scale: Scale
) -> None:
    for block in blocks:
        picks = block.picks
        overall = ~picks.unwelcome & (picks.subsets == 0)
        of_genres = ~picks.unwelcome & ~overall
        columns = _entry_columns(block, overall, user_ids, film_ids, scale)
        insert_columns(db, "recommendations", columns)
        columns = _entry_columns(block, of_genres, user_ids, film_ids, scale)
        columns["genre"] = np.array(block.genres, object)[picks.subsets[of_genres]]
        insert_columns(db, "genre_recommendations", columns)
        pairs = np.column_stack([picks.users, picks.films])[picks.unwelcome]
        db.table("left_out").insert_all(
            {"user_id": user_ids[user], "film_id": film_ids[film], "reason": "disliked"}
            for user, film in np.unique(pairs, axis=0)
        )
        for users, (appeal, stars, disliked) in block.forecasts:
            db.table("forecasts").insert_all(
                {"user_id": user, "appeal": bytes(a), "stars": bytes(s), "disliked": disliked}
                for user, a, s in zip(user_ids[users], appeal, stars, strict=True)
            )


def write_watchlists(
    db: Database, blocks: Iterable[Listed], user_ids: Texts, film_ids: Texts, scale: Scale
) -> None:
    for block in blocks:
        every = np.ones(len(block.reasons), bool)  # even an unwelcome film, since it is wanted
        columns = _entry_columns(block, every, user_ids, film_ids, scale)
        del columns["match"]  # which compares a film with the whole catalogue
        insert_columns(db, "watchlists", columns)


def write_similar(db: Database, blocks: Iterable[SimilarRows], film_ids: Texts) -> None:
    for films, ranks, others, scores, reasons in blocks:
        columns = {"film_id": film_ids[films], "rank": ranks, "similar_id": film_ids[others]}
        insert_columns(
            db, "similar_films", {**columns, "score": _rounded(scores), "reason": reasons}
        )


def _rounded(scores: Floats) -> Floats:
    return scores.astype(np.float64).round(SCORE_DECIMALS)
