"""What a provider of models must do, and what its HTTP errors mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from clara.minds.judgments.prompt import Prompt
from clara.minds.llm.usage import Usage
from clara.minds.mind import MindUnavailable

Body = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage
    fault: str = ""
    """Why the text must be discarded, if the model did not finish normally."""


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    def body(self, prompt: Prompt[Any], model: str) -> Body:
        """The exact JSON of the request."""

    def send(self, body: Body) -> Reply:
        """One attempt. Raises Interrupted, Rejected or MindUnreadable."""


class Interrupted(MindUnavailable):
    """The same call may work in a moment."""

    def __init__(self, text: str, retry_after: float = 0) -> None:
        super().__init__(text)
        self.retry_after = retry_after


class Rejected(MindUnavailable):
    """The same call will fail until the operator changes something."""

    def __init__(self, text: str, explanation: str = "") -> None:
        super().__init__(text)
        self.explanation = explanation
        """The provider's own words. They can quote the request, so only `check` shows them."""


def http_failure(
    name: str, key_variable: str, model: str, status: int, headers: Mapping[str, str], text: str
) -> MindUnavailable:
    if status in (408, 409, 429) or status >= 500:
        trouble = {429: "is limiting Clara's calls", 503: "is overloaded", 529: "is overloaded"}
        return Interrupted(f"{name} {trouble.get(status, 'failed')} (HTTP {status}).", _retry_after(headers))
    if status == 401:
        return Rejected(f"{name} refused the key (HTTP 401). Put a valid one in {key_variable} and restart.")
    causes = {
        402: "the account needs payment",
        403: f"the key in {key_variable} may not use {model}",
        404: f"it has no model {model}, or its address is wrong",
        413: "the request is too large",
    }
    cause = causes.get(status, "the request or the account is not in order")
    return Rejected(f"{name} rejected the call (HTTP {status}): {cause}.", text)


def timed_out(name: str, seconds: float) -> Interrupted:
    return Interrupted(f"{name} did not answer within {seconds:g} seconds.")


def _retry_after(headers: Mapping[str, str]) -> float:
    try:
        return float(headers.get("retry-after", ""))
    except ValueError:
        return 0
