"""Opening a file that a person named."""

import re
from pathlib import Path

from clara.errors import ClaraError

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x00-\x08\x0e-\x1b]")


def visible(text: str) -> str:
    """Without the control characters and marks that copying and pasting leave behind."""
    return _INVISIBLE.sub("", text)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise ClaraError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > most:
        raise ClaraError(f"{path} is over the limit of {most // 1_000_000} MB. Split it into smaller files.")
    return data


def read_text(path: Path, most: int, encoding: str | None = None) -> str:
    data = read_bytes(path, most)
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise ClaraError(f"{encoding!r} is not an encoding. Excel on Windows writes cp1252.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ClaraError(
            f"{path}, line {line}: this is not {encoding or 'UTF-8'} text. "
            'Save it as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
