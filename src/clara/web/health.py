"""What a supervisor, a load balancer and Prometheus ask."""

import hmac
from datetime import timedelta

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select

from clara.app import Clara
from clara.config import Config
from clara.engine.turns import OUTAGES
from clara.operations.metrics import exposition

ROUTES = ("/healthz", "/readyz", "/metrics")
_PATIENCE = timedelta(seconds=2)


def add_health(app: FastAPI, clara: Clara) -> None:
    @app.get("/healthz")
    async def alive() -> Response:
        running = clara.engine.is_running
        return JSONResponse({"engine": running}, 200 if running else 503)

    @app.get("/readyz")
    def ready() -> Response:
        parts = {"engine": clara.engine.is_running, "database": _has_database(clara)}
        # A text is safe once it is stored, so Temporal being down is no reason to turn webhooks away.
        status = 200 if all(parts.values()) else 503
        return JSONResponse({**parts, "temporal": parts["engine"] and _has_temporal(clara)}, status)

    @app.get("/metrics")
    def metrics(request: Request) -> Response:
        if not _may_read_metrics(clara.config, request):
            return PlainTextResponse("Set CLARA_METRICS_TOKEN, and send it as a bearer token.", 403)
        return Response(exposition(clara.desk), media_type=CONTENT_TYPE_LATEST)


def _has_database(clara: Clara) -> bool:
    try:
        with clara.desk.store.read() as db:
            return bool(db.scalar(select(1)))
    except OUTAGES:
        return False


def _has_temporal(clara: Clara) -> bool:
    service = clara.engine.workflows.client.service_client
    try:
        return clara.engine.call(service.check_health(timeout=_PATIENCE), _PATIENCE.total_seconds())
    except OUTAGES:
        return False


def _may_read_metrics(config: Config, request: Request) -> bool:
    """Behind a proxy everyone seems to come from this machine, so the caller's address decides nothing."""
    if token := config.metrics_token.get_secret_value():
        given = request.headers.get("authorization", "")
        return hmac.compare_digest(given.encode(), f"Bearer {token}".encode())
    return not config.public_url and config.host in ("127.0.0.1", "::1", "localhost")
