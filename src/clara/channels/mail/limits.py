"""How much mail Clara will read. Each limit is far above what people send."""

MAX_BYTES = 40_000_000
MAX_LINES = 1_000_000
MAX_PARTS = 500
MAX_NESTING = 20
MAX_HEADERS = 5_000
MAX_HEADER_CHARACTERS = 32_000
MAX_ALL_HEADERS_CHARACTERS = 300_000
MAX_BODY_BYTES = 2_000_000
MAX_BODY_LINES = 20_000
MAX_HTML_NESTING = 1_000
MAX_NEW_CHARACTERS = 100_000


class SetAside(Exception):
    """The mail is not read; the message says why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise SetAside(f"the mail is over the limit of {limit:,} {what}")
