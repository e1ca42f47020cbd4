"""The channel that needs no account: it records what would be sent, and sends nothing."""

import json
import threading
from pathlib import Path

from clara.channels.sender import Outgoing


class LocalSender:
    """Appends one JSON line a message to a file."""

    def __init__(self, path: Path, channel: str) -> None:
        self._path, self._channel = path, channel
        self._lock = threading.Lock()

    def send(self, message: Outgoing) -> str:
        line = {
            "key": message.key,
            "via": self._channel,
            "to": message.to,
            "subject": message.subject,
            "text": message.text,
            "message_id": message.message_id,
        }
        with self._lock, self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")
        return f"local:{message.key}"

    def reconcile(self, message: Outgoing) -> str | None:
        return (
            f"local:{message.key}"
            if any(line["key"] == message.key for line in recorded(self._path))
            else None
        )


def recorded(path: Path) -> list[dict[str, str]]:
    """Everything recorded so far, oldest first."""
    lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def strike_out(path: Path, keys: set[str]) -> None:
    """Blank these messages where they stand, so that a line being appended meanwhile is not lost."""
    if not path.exists():
        return
    with path.open("r+b") as file:
        while (raw := file.readline()).endswith(b"\n"):
            if (line := json.loads(raw))["key"] in keys:
                file.seek(-len(raw), 1)
                blank = json.dumps({**line, "to": "", "subject": "", "text": ""})
                file.write(f"{blank:<{len(raw) - 1}}\n".encode())
