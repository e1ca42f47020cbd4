"""Claude, through Anthropic's Messages API."""

import logging
from functools import cached_property
from typing import Any

import anthropic
from pydantic import BaseModel, ValidationError

from clara.minds.judgments.prompt import Prompt
from clara.minds.llm.provider import Body, Interrupted, Reply, http_failure, timed_out
from clara.minds.llm.schema import schema_of
from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Usage
from clara.minds.mind import MindUnreadable

JUDGE = "claude-sonnet-5-5"
WRITER = "claude-sonnet-5"

_FAULTS = {
    "end_turn": "",
    "refusal": "declined to answer",
    "max_tokens": "was cut off at CLARA_MIND_MAX_TOKENS",
    "model_context_window_exceeded": "was cut off at the end of its context window",
    "schema_enforcement_failed": "could not keep to the schema",
}

# At DEBUG the SDK logs whole requests, and so people's messages.
logging.getLogger("anthropic").setLevel(logging.WARNING)


class _Block(BaseModel):
    type: str
    text: str = ""


class _Tokens(BaseModel):
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None
    usage: _Tokens


class Claude:
    name = "Claude"

    def __init__(self, settings: MindSettings) -> None:
        self._settings = settings

    @cached_property
    def _client(self) -> anthropic.Anthropic:
        # The SDK's own retries would obey a Retry-After of any length.
        return anthropic.Anthropic(
            api_key=self._settings.anthropic_api_key.get_secret_value().strip(),
            base_url=self._settings.anthropic_base_url,
            timeout=self._settings.timeout,
            max_retries=0,
        )

    def body(self, prompt: Prompt[Any], model: str) -> Body:
        return {
            "model": model,
            "max_tokens": self._settings.max_tokens,
            "system": [{"type": "text", "text": prompt.instructions, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": prompt.case}],
            "output_config": {"format": {"type": "json_schema", "schema": schema_of(prompt.verdict)}},
        }

    def send(self, body: Body) -> Reply:
        # `messages.parse` ignores the stop reason, and the SDK checks nothing of a reply's shape.
        try:
            response = self._client.messages.with_raw_response.create(**body)
            message = _Message.model_validate_json(response.http_response.content)
        except anthropic.APIStatusError as error:
            status, headers, text = error.status_code, error.response.headers, error.response.text
            raise http_failure(self.name, "ANTHROPIC_API_KEY", body["model"], status, headers, text) from None
        except anthropic.APITimeoutError:
            raise timed_out(self.name, self._settings.timeout) from None
        except anthropic.APIError:
            raise Interrupted("Claude could not be reached.") from None
        except ValidationError:
            raise MindUnreadable("What came back from Claude's address is not a message.") from None
        tokens = message.usage
        cached = tokens.cache_read_input_tokens or 0
        read = tokens.input_tokens + (tokens.cache_creation_input_tokens or 0) + cached
        return Reply(
            text="".join(block.text for block in message.content if block.type == "text"),
            usage=Usage(1, read, tokens.output_tokens, cached),
            fault=_FAULTS.get(message.stop_reason or "", "stopped before it had finished"),
        )
