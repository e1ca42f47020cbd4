"""Serve an ASGI app, or one handler function, on a loopback port for the length of a test."""

import socket
import threading
import time
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=20):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.01)
    return value


@contextmanager
def serve_app(app, port=0):
    """Yields the base URL, such as http://127.0.0.1:43210."""
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started or not thread.is_alive(), "the server to start")
            if not server.started:
                raise RuntimeError("the app failed to start")
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)


def serve_handler(handler, port=0):
    """`handler` takes every request, as a Starlette endpoint does, and returns a response."""
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    return serve_app(Starlette(routes=[Route("/{path:path}", handler, methods=methods)]), port)
