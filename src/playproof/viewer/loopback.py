"""Serves a web application on this machine alone."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from playproof.errors import UsageError


@contextmanager
def on_loopback(app: ASGIApp, port: int) -> Iterator[str]:
    """Serves until the block ends, and gives the address, with no slash at its end. Port 0 takes any that is free."""
    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_level="error", proxy_headers=False, timeout_graceful_shutdown=2
    )
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UsageError(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.") from None
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
