"""Running the web application."""

import socket
from collections.abc import Callable

import uvicorn

from topicsig.errors import TopicsigError
from topicsig.web.api import create_app
from topicsig.web.guard import is_loopback
from topicsig.workspace import Workspace

SHORTEST_TOKEN = 16


def run(workspace: Workspace, host: str, port: int, token: str | None, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the page's address once the port is open."""
    if (token or not is_loopback(host)) and not (token and len(token) >= SHORTEST_TOKEN and token.isascii()):
        raise TopicsigError(
            f"To serve on {host}, set TOPICSIG_TOKEN to a secret of at least {SHORTEST_TOKEN} ASCII characters."
        )
    workspace.corpora()  # a store that is down should fail here, and not at the first request
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise TopicsigError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port or --host."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        uvicorn.Server(uvicorn.Config(create_app(workspace, token), log_level="warning", ws="none")).run([listener])
