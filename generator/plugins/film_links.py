"""What the templates need in order to link to films, and to explain an empty answer."""

# mypy: allow-untyped-decorators

import json
from typing import Any

import datasette.handle_exception
from datasette import hookimpl
from datasette.utils import tilde_encode
from markupsafe import Markup

# Where rich is installed, Datasette prints a traceback with all its variables for each 404, and
# answers some of them with a 500.
datasette.handle_exception.rich = None

_FILMS = "select id, page, ratings_count from films where id in (select value from json_each(?))"


@hookimpl
def prepare_jinja2_environment(env: Any, datasette: Any) -> None:
    site = datasette.metadata("nightreel")

    async def film_links(rows: list[Any], columns: list[str]) -> list[str | None]:
        """For each row, the address of the film that its `film_id` names."""
        if "film_id" not in columns:
            return [None] * len(rows)
        ids = [str(row["film_id"]) for row in rows]
        films = await datasette.execute("nightreel", _FILMS, [json.dumps(ids)])
        links = {film["id"]: _film_link(datasette, site, film) for film in films}
        return [links.get(film_id) for film_id in ids]

    async def look_up(query: str, **parameters: str) -> Any:
        return (await datasette.execute("nightreel", site["sql"][query], parameters)).rows

    async def offered_queries() -> list[str]:
        queries = await datasette.get_canned_queries("nightreel", None)
        allowed = datasette.permission_allowed
        return [q for q in queries if await allowed(None, "view-query", ("nightreel", q), True)]

    # Globals, since Datasette draws its error pages without the usual variables.
    env.globals.update(
        site=site, film_links=film_links, look_up=look_up, offered_queries=offered_queries
    )


@hookimpl
def render_cell(row: Any, value: Any, column: str, table: str | None, datasette: Any) -> Any:
    if table != "films" or column != "title" or {"page", "ratings_count"} - set(row.keys()):
        return None
    link = _film_link(datasette, datasette.metadata("nightreel"), row)
    return Markup('<a href="{}">{}</a>').format(link, value)


def _film_link(datasette: Any, site: dict[str, Any], film: Any) -> str:
    """The film's page where there is a site that has one, or else its row."""
    if site["url"] and (film["ratings_count"] or 0) >= site["film_page_min_ratings"]:
        return f"{site['url']}{film['page']}"
    return str(datasette.urls.row("nightreel", "films", tilde_encode(film["id"])))
