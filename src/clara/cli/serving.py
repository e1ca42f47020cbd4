"""`clara serve` and `clara worker`."""

import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from socket import socket
from typing import Annotated

import typer
from fastapi import FastAPI
from sqlalchemy import select

from clara.app import Clara, Services, local_channel_file, running
from clara.cli.common import stop_on_sigterm
from clara.config import Config
from clara.operations.chores import chores_of, doing
from clara.operations.logs import start_logging
from clara.store.tables import Company
from clara.web.server import listen, make_app, make_health_app, serving

log = logging.getLogger(__name__)

LAST_SECONDS = 3
Host = Annotated[str | None, typer.Option(help="The address to listen on. By default CLARA_HOST.")]


def serve(
    host: Host = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default CLARA_PORT.")] = None,
) -> None:
    """Run Clara: the webhooks, the staff pages, the mailbox and the engine."""
    config = Config()
    config.host, config.port = host or config.host, config.port if port is None else port
    with listen(config.host, config.port) as listener:
        config.port = listener.getsockname()[1]
        _run(config, listener, make_app, may_join=False)


def worker(
    host: Host = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve health and metrics here.")] = None,
) -> None:
    """Run one more engine beside `clara serve`, with no webhooks or pages."""
    config = Config()
    config.host = host or config.host
    with nullcontext() if port is None else listen(config.host, port) as listener:
        _run(config, listener, make_health_app, may_join=True)


def _run(
    config: Config, listener: socket | None, make: Callable[[Clara], FastAPI], *, may_join: bool
) -> None:
    start_logging(config)
    stop_on_sigterm()
    stopped = ""
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        clara = stack.enter_context(running(config, Services.from_environment(), may_join=may_join))
        stack.enter_context(doing(clara.desk, chores_of(clara)))
        web = stack.enter_context(serving(make(clara), listener)) if listener else None
        stack.callback(log.info, "Stopping")
        _keep_webhooks_quick()
        _introduce(clara)
        log.info("Ready%s", " on {}:{}".format(*listener.getsockname()) if listener else "")
        while clara.engine.is_running and (web is None or web.is_alive()):
            time.sleep(0.2)
        stopped = "web server" if clara.engine.is_running else "engine"
    # Python would wait for a model call or a send that hangs. Either is safe to abandon.
    last = threading.Timer(LAST_SECONDS, os._exit, [1 if stopped else 0])
    last.daemon = True
    last.start()
    if stopped:
        log.critical("Clara is exiting because her %s has stopped", stopped)
        raise typer.Exit(1)


def _keep_webhooks_quick() -> None:
    # A full collection would walk everything imported, and stop every thread while it did.
    gc.freeze()
    # A webhook gives up the interpreter at each statement, and waits this long to get it back from a turn.
    sys.setswitchinterval(0.001)


def _introduce(clara: Clara) -> None:
    config, twilio, mail = clara.config, clara.services.twilio, clara.services.mail
    local = f"not sent; recorded in {local_channel_file(config)}"
    database = clara.desk.store.engine.url
    log.info("Mind: %s", clara.desk.mind.name)
    log.info("Texts: %s", f"Twilio, from {twilio.number}" if twilio else local)
    log.info("Email: %s", f"{mail.address}, read at {mail.imap_host}" if mail else local)
    # Not the URL: its query can hold a password too.
    where = f"PostgreSQL at {database.host or 'a local socket'}"
    log.info("Database: %s, %s", "SQLite" if clara.desk.store.is_sqlite else where, database.database)
    log.info("Temporal: %s", config.temporal_address or f"the dev server kept in {config.home}")
    with clara.desk.store.read() as db:
        if db.scalar(select(Company.id).limit(1)) is None:
            log.warning("No company is set up yet. Run `clara import` on a company file.")
    if twilio and not config.public_url:
        log.warning("CLARA_PUBLIC_URL is not set, so Twilio's webhooks will be refused.")
    if (twilio or mail) and not (mail and config.operator_email):
        log.warning("Alerts will not be emailed. That takes a mailbox and CLARA_OPERATOR_EMAIL.")
