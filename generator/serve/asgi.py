"""The shapes of ASGI, and a file as a response."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any, BinaryIO, TypeAlias

Message: TypeAlias = dict[str, Any]
Scope: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]

CHUNK_BYTES = 2**20


async def send_file(
    send: Send, file: BinaryIO, content_type: str, status: int = 200, etag: str | None = None
) -> None:
    """Send a file that is already open, which a build cannot replace half-way."""
    headers = {"content-type": content_type, "content-length": str(file.seek(0, os.SEEK_END))}
    if etag:
        headers["etag"] = etag
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    file.seek(0)
    while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body", "body": b""})
