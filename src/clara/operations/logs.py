"""One JSON line a record, on standard error, holding nobody's words and no secret."""

import json
import logging
import sys
import threading
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from temporalio.runtime import Runtime, TelemetryConfig

from clara.config import Config
from clara.errors import ClaraError

_FIELDS = ("matter_id", "inbox_id", "outbox_id", "company_id", "chore", "method", "route", "status", "ms")


def entry(record: logging.LogRecord) -> dict[str, Any]:
    """An exception's text and a library's arguments can quote a message, so neither is kept."""
    is_ours = record.name.partition(".")[0] == "clara"
    template = record.msg.partition("\n")[0] if isinstance(record.msg, str) else type(record.msg).__name__
    line = {
        "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage() if is_ours else template,
    }
    fields = {name: value for name in _FIELDS if is_ours and (value := getattr(record, name, None))}
    if record.exc_info and record.exc_info[1]:
        fields["errors"] = _causes(record.exc_info[1])
    return line | fields


def _causes(error: BaseException) -> list[dict[str, Any]]:
    """The exception and those behind it, each as its type and where it was raised."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return [
        {
            "type": f"{type(each).__module__}.{type(each).__qualname__}",
            "stack": [
                f"{'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{number} {frame.f_code.co_name}"
                for frame, number in traceback.walk_tb(each.__traceback__)
            ],
        }
        for each in chain
    ]


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(entry(record), default=str)


class _Sentry(logging.Handler):
    """Sends Sentry the log line and nothing else. Its defaults would add requests and local variables."""

    def __init__(self, dsn: str) -> None:
        try:
            import sentry_sdk
        except ImportError:
            raise ClaraError("CLARA_SENTRY_DSN is set, so install Clara with her `sentry` extra.") from None
        try:
            self._client = sentry_sdk.Client(
                dsn,
                default_integrations=False,
                auto_enabling_integrations=False,
                attach_stacktrace=False,
            )
        except ValueError:
            raise ClaraError("CLARA_SENTRY_DSN is not a Sentry DSN.") from None
        super().__init__(logging.ERROR)  # Last, since from here on logging flushes it at exit.

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(Exception):  # Logging must never fail the work that it reports on.
            line = entry(record)
            self._client.capture_event(
                {"level": "error", "logger": record.name, "message": line["message"], "extra": line}
            )

    def flush(self) -> None:
        self._client.flush(2)


def start_logging(config: Config) -> None:
    lines = logging.StreamHandler(sys.stderr)
    lines.setFormatter(JsonLines())
    dsn = config.sentry_dsn.get_secret_value()
    # Libraries stay at WARNING whatever the level: below it they print requests, queries and sign-ins.
    logging.basicConfig(level=logging.WARNING, handlers=[lines, *([_Sentry(dsn)] if dsn else [])], force=True)
    logging.getLogger("clara").setLevel(config.log_level)
    logging.raiseExceptions = False  # A record that cannot be formatted would be printed with its arguments.
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _stack: _crashed(error)
    threading.excepthook = lambda raised: _crashed(raised.exc_value)
    # Temporal's core writes straight to the console, past this formatter.
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=None)), error_if_already_set=False)


def _crashed(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("A thread ended on an error", exc_info=error)
