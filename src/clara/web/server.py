"""The web process: its routes, and the server that answers them on a thread."""

import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse, Response
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from clara.app import Clara
from clara.engine.turns import OUTAGES
from clara.errors import ClaraError
from clara.operations.metrics import REQUEST_SECONDS
from clara.web import health
from clara.web.pages import add_pages
from clara.web.webhooks import add_webhooks

log = logging.getLogger(__name__)

MOST_BODY_BYTES = 1_000_000


def make_app(clara: Clara) -> FastAPI:
    app = make_health_app(clara)
    add_webhooks(app, clara)
    add_pages(app, clara.desk)
    return app


def make_health_app(clara: Clara) -> FastAPI:
    """All that a worker serves."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BODY_BYTES)
    app.add_middleware(_Observed)
    for outage in OUTAGES:
        app.add_exception_handler(outage, _unavailable)
    health.add_health(app, clara)
    return app


async def _unavailable(_request: Request, error: Exception) -> Response:
    log.warning("A request met an outage: %s", type(error).__name__)
    return PlainTextResponse("Clara cannot reach her records. Try again shortly.", 503, {"Retry-After": "5"})


class _Observed:
    """Times and logs each request by its route's pattern. The address itself can hold a sign-in secret."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            if scope["type"] == "http" and route not in health.ROUTES:
                REQUEST_SECONDS.labels(route, status).observe(seconds)
                fields = {"method": scope["method"], "route": route, "status": status}
                log.info("Answered a request", extra={**fields, "ms": round(seconds * 1000, 1)})


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        why = (error.strerror or str(error)).partition(" (while")[0]
        raise ClaraError(f"Cannot listen on {host}:{port}: {why}. Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(app: FastAPI, listener: socket.socket) -> Iterator[threading.Thread]:
    """Requests under way when the block ends get five seconds to finish."""
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
    )
    thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join(7)
