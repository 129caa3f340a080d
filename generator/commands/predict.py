"""`nightreel predict`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from generator.commands.options import form_options, out_option
from generator.commands.output import Form, note, print_rows
from generator.store.read import open_build


@click.command()
@click.argument(
    "pairs_file", metavar="PAIRS.csv", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@form_options
@out_option
def predict(pairs_file: Path, form: Form, out: Path) -> None:
    """Predict the rating for each userId,movieId row of a file.

    The rows keep their order. Into a file or a pipe they are printed as CSV.

    \b
    Example:
      nightreel predict pairs.csv > predictions.csv
    """
    from generator.answers.predictions import predict_ratings
    from generator.data.pairs import read_pairs
    from generator.store.read_back import read_titles

    with closing(open_build(out)) as db:
        pairs = read_pairs(pairs_file, read_titles(db))
        predictions = predict_ratings(db, [(user, film_id) for user, _, film_id in pairs])
    ratings = predictions.ratings.tolist()
    rows = ((user, film, it) for (user, film, _), it in zip(pairs, ratings, strict=True))
    print_rows(
        ("userId", "movieId", "rating"), rows, form or (None if sys.stdout.isatty() else "csv")
    )

    for kind, count in (("user", predictions.unknown_users), ("film", predictions.unknown_films)):
        if count:
            note(
                f"Rows with a {kind} that the build does not know: {count:,} of {len(pairs):,}. "
                "They get a mean rating."
            )
