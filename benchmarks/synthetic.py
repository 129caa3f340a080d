"""Write synthetic ratings in MovieLens's layout, with long tails and planted tastes.

    python benchmarks/synthetic.py FOLDER --ratings 32000000 --users 200000 --films 87000

User u has the taste u % TASTES, and film f belongs to the taste f % TASTES. Users draw about half
of their films from their own taste and rate those higher. Genres, years and titles say nothing
of taste, so a model can find it only in the ratings.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

TASTES = 25
GENRES = 19
USERS_AT_ONCE = 5000
ML_32M = ["--ratings=32000000", "--users=200000", "--films=87000"]


def write(folder: Path, ratings: int, users: int, films: int, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    _catalogue(rng, films).to_csv(folder / "movies.csv", index=False)

    activity = rng.lognormal(0, 1.15, users)
    counts = np.minimum(20 + activity / activity.sum() * (ratings - 19.5 * users), films // 8)
    counts *= ratings / counts.sum()  # what the heaviest raters lost to that cap
    fame = np.cumsum((np.arange(films) + 80.0) ** -1.5)
    quality = rng.normal(3.3, 0.4, films)
    with (folder / "ratings.csv").open("w") as file:
        for first in range(0, users, USERS_AT_ONCE):
            wanted = counts[first : first + USERS_AT_ONCE].astype(int)
            # Heavy raters draw the famous films again and again, so draw more than is wanted.
            user = np.repeat(np.arange(len(wanted)), wanted * (2 + wanted // 300))
            film = np.searchsorted(fame, rng.random(len(user)) * fame[-1])
            taste = (first + user) % TASTES
            own = rng.random(len(user)) < 0.7
            film = np.where(own, film - film % TASTES + taste, film) % films
            table = pd.DataFrame({"userId": first + user, "movieId": film}).drop_duplicates()
            table = table[table.groupby("userId").cumcount() < wanted[table.userId - first]]
            stars = quality[table.movieId] + rng.normal(0, 0.7, len(table))
            stars += 0.7 * (table.movieId % TASTES == table.userId % TASTES)
            table["rating"] = (np.round(stars * 2) / 2).clip(0.5, 5)
            table["timestamp"] = rng.integers(10**9, 17 * 10**8, len(table))
            table.to_csv(file, index=False, header=first == 0)


def _catalogue(rng: np.random.Generator, films: int) -> pd.DataFrame:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = np.array(["".join(parts).title() for parts in rng.choice(syllables, (films // 2, 3))])
    titles = words[(len(words) * rng.random((films, 2)) ** 2).astype(int)]
    years = 2023 - rng.exponential(20, films).clip(max=110).astype(int)
    genres = (GENRES * rng.random((films, 2)) ** 2).astype(int)
    return pd.DataFrame(
        {
            "movieId": np.arange(films),
            "title": [f"{a} {b} ({year})" for (a, b), year in zip(titles, years, strict=True)],
            "genres": ["|".join(f"Genre {n + 1}" for n in sorted({*row})) for row in genres],
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for size, default in ("ratings", 100_000), ("users", 610), ("films", 9742), ("seed", 0):
        parser.add_argument(f"--{size}", type=int, default=default)
    write(**vars(parser.parse_args()))
