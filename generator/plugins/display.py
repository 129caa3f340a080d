"""What Datasette's pages need in order to link to films and to explain their answers."""

# mypy: allow-untyped-decorators

import json
from functools import partial
from html import escape
from typing import Any

import datasette.handle_exception
from datasette import hookimpl
from datasette.utils import tilde_encode
from markupsafe import Markup

from generator.addresses import film_page

# Where rich is installed, Datasette prints a traceback with all its variables for each 404, and
# answers some of them with a 500.
datasette.handle_exception.rich = None

_FILM_KEYS = ("film_id", "similar_id", "because_film_id")
_PAGED = "select id from films where id in (select value from json_each(?)) and ratings_count >= ?"


@hookimpl
def prepare_jinja2_environment(env: Any, datasette: Any) -> None:
    site = datasette.metadata("nightreel")

    async def look_up(query: str, **parameters: str) -> Any:
        return (await datasette.execute("nightreel", site["sql"][query], parameters)).rows

    async def offered_queries() -> list[str]:
        queries = await datasette.get_canned_queries("nightreel", None)
        allowed = datasette.permission_allowed
        return [q for q in queries if await allowed(None, "view-query", ("nightreel", q), True)]

    # Globals, since Datasette draws its error pages without the usual variables.
    env.globals.update(
        site=site,
        result_rows=partial(_result_rows, datasette),
        look_up=look_up,
        offered_queries=offered_queries,
    )


@hookimpl
def render_cell(row: Any, value: Any, column: str, table: str | None, datasette: Any) -> Any:
    """In a table, titles lead to their films, and lists and means are fit to read."""
    if table is None or value is None:
        return None
    if column in _FILM_KEYS and isinstance(value, dict):
        return _linked(datasette, value["value"], value["label"])
    if table == "films" and column == "title":
        return _linked(datasette, row["id"], value)
    if table == "films" and column in ("genres", "other_titles"):
        return ", ".join(json.loads(value)) or " "
    return f"{value:.3f}" if column in ("mean_rating", "weighted_rating") else None


async def _result_rows(
    datasette: Any, columns: list[str], rows: list[Any], shown_rows: list[list[str]]
) -> Markup:
    """The rows of a query's table. Drawn by a template, they would take longer than the query."""
    links = [""] * len(rows)
    if "film_id" in columns:
        links = await _film_links(datasette, [str(row["film_id"]) for row in rows])
    starts = [f'<td data-column="{escape(column)}">' for column in columns]
    html = []
    for row, link in zip(shown_rows, links, strict=True):
        html.append("<tr>")
        for column, start, cell in zip(columns, starts, row, strict=True):
            # Datasette has already made markup of links, and of what is empty.
            text = cell.removeprefix("&nbsp;") if isinstance(cell, Markup) else escape(cell)
            if link and column == "title":
                text = f'<a href="{escape(link)}">{text}</a>'
            html.append(f"{start}{text}</td>")
        html.append("</tr>")
    return Markup("".join(html))


async def _linked(datasette: Any, film_id: str, title: str) -> Markup:
    (link,) = await _film_links(datasette, [film_id])
    return Markup('<a href="{}">{}</a>').format(link, title)


async def _film_links(datasette: Any, ids: list[str]) -> list[str]:
    """Each film's page where there is a site that has one, or else its row in `films`."""
    site = datasette.metadata("nightreel")
    paged = set(ids if site["url"] else ())
    if paged and (least := site["film_page_min_ratings"]):
        found = await datasette.execute("nightreel", _PAGED, [json.dumps(ids), least])
        paged = {film_id for (film_id,) in found}
    return [
        site["url"] + film_page(film_id)
        if film_id in paged
        else datasette.urls.row("nightreel", "films", tilde_encode(film_id))
        for film_id in ids
    ]
