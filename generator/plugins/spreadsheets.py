"""Keep a title such as `=1+1` from running as a formula when Datasette's CSV is opened."""

# mypy: allow-untyped-decorators

import re
from collections.abc import Callable
from typing import Any

from datasette import hookimpl

from generator.plain_text import for_spreadsheet

_CELL = re.compile(r'"((?:[^"]|"")*)"|[^,\r\n]+')


@hookimpl
def asgi_wrapper() -> Callable[[Any], Any]:
    def wrap(app: Any) -> Any:
        async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
            async def send_safely(message: dict[str, Any]) -> None:
                # Datasette streams CSV, a whole row to a message; an error page is one message.
                if message.get("more_body"):
                    row = _CELL.sub(_safe_cell, message["body"].decode())
                    message = message | {"body": row.encode()}
                await send(message)

            is_csv = scope.get("path", "").endswith(".csv")
            await app(scope, receive, send_safely if is_csv else send)

        return guarded

    return wrap


def _safe_cell(cell: re.Match[str]) -> str:
    return for_spreadsheet(cell[0]) if cell[1] is None else f'"{for_spreadsheet(cell[1])}"'
