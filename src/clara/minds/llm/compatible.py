"""Any server that speaks OpenAI's chat completions with JSON schemas, such as Ollama or vLLM."""

import json
from functools import cached_property
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from clara.minds.judgments.prompt import Prompt
from clara.minds.llm.provider import Body, Interrupted, Reply, http_failure, timed_out
from clara.minds.llm.schema import schema_of
from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Usage
from clara.minds.mind import MindUnreadable

_FAULTS = {
    "stop": "",
    "content_filter": "declined to answer",
    "length": "was cut off at CLARA_MIND_MAX_TOKENS or the end of its context window",
}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None


class _Details(BaseModel):
    cached_tokens: int | None = None


class _Tokens(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _Details | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class CompatibleServer:
    def __init__(self, settings: MindSettings) -> None:
        self._settings = settings
        url = httpx.URL(settings.url)
        self._url = url.copy_with(path=f"{url.path.rstrip('/') or '/v1'}/chat/completions")
        self.name = f"The model server at {url.netloc.decode()}"

    @cached_property
    def _client(self) -> httpx.Client:
        key = self._settings.key.get_secret_value().strip()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(headers=headers, timeout=self._settings.timeout)

    def body(self, prompt: Prompt[Any], model: str) -> Body:
        schema = schema_of(prompt.verdict)
        # vLLM holds the output to the schema, but shows the model only the prompt.
        instructions = f"{prompt.instructions}\n\nThe reply's JSON schema:\n{json.dumps(schema)}"
        return {
            "model": model,
            "max_tokens": self._settings.max_tokens,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": prompt.case},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": schema["title"], "strict": True, "schema": schema},
            },
        }

    def send(self, body: Body) -> Reply:
        try:
            response = self._client.post(self._url, json=body)
        except httpx.TimeoutException:
            raise timed_out(self.name, self._settings.timeout) from None
        except httpx.HTTPError:
            raise Interrupted(f"{self.name} could not be reached.") from None
        if not response.is_success:
            status, headers, text = response.status_code, response.headers, response.text
            raise http_failure(self.name, "CLARA_MIND_KEY", body["model"], status, headers, text)
        try:
            completion = _Completion.model_validate_json(response.content)
        except ValidationError:
            raise MindUnreadable(f"{self.name} sent something that is not a chat completion.") from None
        choice, tokens = completion.choices[0], completion.usage or _Tokens()
        cached = (tokens.prompt_tokens_details or _Details()).cached_tokens or 0
        ending = "content_filter" if choice.message.refusal else choice.finish_reason or ""
        return Reply(
            text=choice.message.content or "",
            usage=Usage(1, tokens.prompt_tokens, tokens.completion_tokens, cached),
            fault=_FAULTS.get(ending, "stopped before it had finished"),
        )
