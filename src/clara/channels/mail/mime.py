"""Take a MIME message apart, within limits: its headers, its body as text, its attachments."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message
from email.utils import getaddresses

from bs4.dammit import EncodingDetector, UnicodeDammit

from clara.channels.mail import limits
from clara.channels.mail.html_text import html_to_text
from clara.channels.mail.limits import SetAside, within

# Mail programs name these charsets and then use the larger one.
_REALLY = {
    "us-ascii": "utf-8",
    "iso-8859-1": "windows-1252",
    "iso-8859-8-i": "iso-8859-8",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-874": "cp874",
}
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc\ud800-\udfff]"
)


class _Part(Message):
    """Counts while the parser builds, so that a limit stops it at once."""

    def __init__(self, policy: policy.Compat32 = policy.compat32) -> None:
        super().__init__(policy)
        self.depth = 0
        self.seen: Counter[str] = Counter()

    def attach(self, payload: Message | str) -> None:
        if isinstance(payload, _Part):
            payload.depth, payload.seen = self.depth + 1, self.seen
            self.seen["parts"] += 1
            within(payload.depth, limits.MAX_NESTING, "levels of nesting")
            within(self.seen["parts"], limits.MAX_PARTS, "parts")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        self.seen["headers"] += 1
        within(self.seen["headers"], limits.MAX_HEADERS, "headers")
        self.seen["characters"] += len(value)
        within(self.seen["characters"], limits.MAX_ALL_HEADERS_CHARACTERS, "characters of headers")
        within(len(value), limits.MAX_HEADER_CHARACTERS, "characters in one header")
        # Headers may hold raw UTF-8 (RFC 6532), which the parser would turn into question marks.
        super().set_raw(name, value if value.isascii() else decode(value.encode("ascii", "surrogateescape")))


def parse(raw: bytes) -> Message:
    within(len(raw), limits.MAX_BYTES, "bytes")
    within(max(raw.count(b"\n"), raw.count(b"\r")), limits.MAX_LINES, "lines")
    message = message_from_bytes(raw.removeprefix(codecs.BOM_UTF8).lstrip(), _Part)
    if not any(name in message for name in ("From", "To", "Subject", "Content-Type")):
        raise SetAside("this is not an email: it starts with no From, To or Subject header")
    return message


def decode(data: bytes, charset: str | None = None) -> str:
    declared = [_REALLY.get(charset, charset)] if charset else []
    text = UnicodeDammit(data, declared, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return text or ""


def to_text(data: bytes, charset: str | None, is_html: bool) -> str:
    within(len(data), limits.MAX_BODY_BYTES, "bytes of text")
    if is_html:
        charset = charset or EncodingDetector.find_declared_encoding(data, is_html=True)
        return _tidy(html_to_text(_INVISIBLE.sub("", decode(data, charset))))
    return _tidy(decode(data, charset))


def header(message: Message, name: str) -> str:
    """The first such header, decoded, on one line."""
    return _decoded(message.get(name, ""))


def addresses(message: Message, *names: str) -> list[tuple[str, str]]:
    """(name, lower-case address) pairs. Names are decoded last, so that none can pose as an address."""
    values = [" ".join(value.split()) for name in names for value in message.get_all(name, [])]
    pairs = (pair for value in values for pair in getaddresses([value]))
    return [(_decoded(name), _tidy(address).lower()) for name, address in pairs if "@" in address]


def ids(message: Message, name: str) -> list[str]:
    value = header(message, name)
    # Some clients fold a long id in the middle, and some leave off the brackets.
    found = re.findall(r"<([^<>]+)>", value) or [word for word in value.split() if "@" in word]
    return [f"<{one.replace(' ', '')}>" for one in found]


def own_parts(message: Message) -> Iterator[Message]:
    """The leaves of this mail; an enclosed mail is one leaf."""
    if message.get_content_maintype() == "multipart":
        for part in children(message):
            yield from own_parts(part)
    else:
        yield message


def children(message: Message) -> list[Message]:
    payload = message.get_payload() if message.is_multipart() else []
    return [part for part in payload if isinstance(part, Message)]


def content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def body(message: Message) -> str:
    """What the writer's own mail program shows, as text."""
    texts = []
    size = 0
    for part in _shown(message):
        data = content(part)
        within(size := size + len(data), limits.MAX_BODY_BYTES, "bytes of text")
        texts.append(to_text(data, part.get_content_charset(), part.get_content_type() == "text/html"))
    return "\n".join(texts)


def attachments(message: Message) -> tuple[str, ...]:
    names = []
    for part in own_parts(message):
        if name := _decoded(part.get_filename("")):
            names.append(name)
        elif part.get_content_disposition() == "attachment" or part.get_content_type() == "message/rfc822":
            names.append(f"unnamed {_decoded(part.get_content_type())}")
    return tuple(names)


def _shown(message: Message) -> list[Message]:
    if message.get_content_disposition() == "attachment":
        return []
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        # A multipart whose boundary never comes is read as the text that it is.
        readable = ("text/plain", "text/html", "multipart/")
        return (
            [message] if message.get_content_type().startswith(readable) and content(message).strip() else []
        )
    choices = [shown for part in children(message) if (shown := _shown(part))]
    if message.get_content_subtype() == "alternative":
        plain = [shown for shown in choices if shown[0].get_content_type() == "text/plain"]
        choices = (plain or choices)[:1]
    return [part for shown in choices for part in shown]


def _decoded(value: str) -> str:
    value = " ".join(value.split())
    if "=?" in value:
        value = str(policy.default.header_factory("Subject", value))
    return " ".join(_tidy(value).split())


def _tidy(text: str) -> str:
    return "\n".join(re.sub("[\xa0\u2007\u202f]", " ", _INVISIBLE.sub("", text)).splitlines())
