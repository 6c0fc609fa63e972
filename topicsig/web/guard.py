"""Who may call the server, and how much they may send."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 2_000_000
_TOO_LARGE = f"A request may have up to {MOST_BYTES:,} bytes. For more, use: topicsig disambiguate --file PATH"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """With no token, the Host must be loopback: a page on another site cannot then reach us through its own name."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            name, caller = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "").netloc
        except ValueError:
            return 400, "The Host or Origin header is malformed."
        if not self._token and not is_loopback(name):
            return 403, "Open this server as localhost or 127.0.0.1, or start it with a token."
        if origin is not None and caller != host:
            return 403, "Requests from other sites are refused."
        given = headers.get("authorization", "").encode()
        if (
            self._token
            and path.startswith("/api/")
            and not hmac.compare_digest(given, f"Bearer {self._token}".encode())
        ):
            return 401, "This server needs its token, as `Authorization: Bearer TOKEN`."
        return (413, _TOO_LARGE) if int(headers.get("content-length", 0)) > MOST_BYTES else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > MOST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, counted, with_headers)
