"""Stand-ins for Anthropic's Messages API and an OpenAI-compatible server, over real HTTP.

They hold no model. A test supplies `answer`, which takes a `Call` and returns a verdict, or raw text.
Token counts are characters divided by four.
"""

import asyncio
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse

from clara.minds.choice import MindSettings
from tests.standins.http import serve_handler

KEY = "stand-in-key"
UNREADABLE = ("refusal", "truncation", "malformed", "schema_enforcement_failed", "web_page")
UNAVAILABLE = ("429", "500", "529", "hang", "trickle")

_SCHEMA_KEYWORDS = {
    "type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf", "allOf",
    "$ref", "$defs", "title", "description", "format", "minItems",
}  # fmt: skip


@dataclass(frozen=True)
class Call:
    """A request that passed the contract."""

    model: str
    instructions: str
    case: str
    schema: dict

    @property
    def verdict(self):
        """The name of the verdict type that it asks for."""
        return self.schema["title"]

    def all(self, tag):
        return re.findall(rf"<{tag}(?: [^>]*)?>(.*?)</{tag}>", self.case, re.DOTALL)

    def one(self, tag):
        (text,) = self.all(tag)
        return text

    def by_id(self, tag):
        return dict(re.findall(rf'<{tag} id="([^"]*)"[^>]*>(.*?)</{tag}>', self.case, re.DOTALL))


class Rejection(Exception):
    def __init__(self, message, status=400):
        self.message, self.status = message, status


def require(condition, message, status=400):
    if not condition:
        raise Rejection(message, status)


def check_schema(node, *, all_required):
    unsupported = sorted(set(node) - _SCHEMA_KEYWORDS)
    require(not unsupported, f"schema: {unsupported} is not supported")
    require(node.get("minItems", 0) in (0, 1), "schema: minItems above 1 is not supported")
    fields = node.get("properties", {})
    if node.get("type") == "object":
        require(node.get("additionalProperties") is False, "schema: additionalProperties must be false")
        require(not all_required or {*node.get("required", ())} == {*fields}, "schema: a field is optional")
    inner = [
        *fields.values(),
        *node.get("$defs", {}).values(),
        *node.get("anyOf", ()),
        *node.get("allOf", ()),
    ]
    for each in inner + ([node["items"]] if "items" in node else []):
        check_schema(each, all_required=all_required)


def fits(value, node):
    if "anyOf" in node:
        return any(fits(value, choice) for choice in node["anyOf"])
    if node["type"] == "object":
        fields = node["properties"]
        return (
            isinstance(value, dict)
            and {*value} == {*fields}
            and all(fits(value[f], fields[f]) for f in fields)
        )
    if node["type"] == "array":
        return isinstance(value, list) and all(fits(item, node["items"]) for item in value)
    kind = {"string": str, "boolean": bool, "null": type(None)}[node["type"]]
    return isinstance(value, kind) and value in node.get("enum", [value])


def text_of(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


class StandIn:
    def __init__(self, answer):
        self.url = ""
        self.reset(answer)

    def reset(self, answer=None):
        self.answer = answer
        self.bodies = []
        """Every request's JSON, accepted or not."""
        self.calls = []
        self.retry_after = "0"
        self._faults = []
        self._lasting = None
        self._cache = set()
        return self

    def fail_next(self, *faults):
        """One fault a call, in order. After them it answers again."""
        self._faults += faults

    def fail_always(self, fault, only=None):
        """Until `recover`. `only` names the one verdict type that fails."""
        self._lasting = (fault, only)

    def recover(self):
        self._faults, self._lasting = [], None

    def calls_for(self, verdict):
        return [call for call in self.calls if call.verdict == verdict]

    def settings(self, **changes):
        """Settings that reach this stand-in, whatever the environment holds, and never wait to retry."""
        plain = {name: field.default for name, field in MindSettings.model_fields.items()}
        chosen = {**plain, "first_wait": 0, "longest_wait": 0, "timeout": 20, **self.reach(), **changes}
        fields = MindSettings.model_fields
        return MindSettings(
            **{fields[name].validation_alias or name: value for name, value in chosen.items()}
        )

    async def handle(self, request):
        try:
            require((request.method, request.url.path) == ("POST", self.path), "Not found", 404)
            body = await request.json()
            self.bodies.append(body)
            call = self.accept(request.headers, body)
        except Rejection as rejection:
            return self.error(rejection.status, rejection.message)
        self.calls.append(call)
        fault = self._fault_for(call)
        if fault in ("hang", "trickle"):
            return await _stall(request, fault)
        if fault == "web_page":
            return HTMLResponse("<h1>Sign in to the guest network</h1>")
        if fault and fault.isdigit():
            # A real error can quote the request.
            response = self.error(int(fault), f"Could not process: {call.case}")
            response.headers["retry-after"] = self.retry_after
            return response
        text = self._text_for(call)
        # A refusal or a failed enforcement can come with text that parses, so both keep theirs.
        text = {"truncation": text[: len(text) // 2], "malformed": f"Sure! {call.case}"}.get(fault, text)
        return JSONResponse(self.reply(call, body, text, fault))

    def _fault_for(self, call):
        if self._faults:
            return self._faults.pop(0)
        fault, only = self._lasting or (None, None)
        return fault if only in (None, call.verdict) else None

    def _text_for(self, call):
        verdict = self.answer(call)
        if isinstance(verdict, str):
            return verdict
        assert fits(verdict.model_dump(mode="json"), call.schema), "The schema does not allow this verdict."
        return verdict.model_dump_json()

    def _was_cached(self, call):
        seen = (call.model, call.instructions) in self._cache
        self._cache.add((call.model, call.instructions))
        return seen


async def _stall(request, fault):
    async def spaces():
        for _ in range(50):
            yield b" "
            await asyncio.sleep(0.02)

    if fault == "trickle":
        return StreamingResponse(spaces(), media_type="application/json")
    while not await request.is_disconnected():
        await asyncio.sleep(0.02)
    return Response(status_code=499)


class AnthropicStandIn(StandIn):
    path = "/v1/messages"
    versions = ("2023-06-01", "2026-10-21")
    models = ("claude-sonnet-5-5", "claude-sonnet-5", "claude-opus-5-6", "claude-haiku-5-5")
    fields = (
        "model", "max_tokens", "messages", "system", "output_config", "thinking", "tools", "tool_choice",
        "cache_control", "metadata", "stop_sequences",
    )  # fmt: skip

    def reach(self):
        return {"anthropic_api_key": KEY, "anthropic_base_url": self.url}

    def accept(self, headers, body):
        # The SDK sends the key as a bearer token, and older ones as x-api-key.
        key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        require(key == KEY, "invalid API key", 401)
        require(headers.get("anthropic-version") in self.versions, "anthropic-version: header is required")
        require(body.get("model") in self.models, f"model: {body.get('model')}", 404)
        require(not {"temperature", "top_p", "top_k"} & {*body}, "sampling parameters are not supported")
        require({*body} <= {*self.fields}, "Extra inputs are not permitted")
        require(body.get("max_tokens", 0) > 0, "max_tokens: Field required")
        require(
            body.get("tool_choice", {}).get("type") not in ("any", "tool"), "tool_choice cannot be forced"
        )
        require(
            body.get("thinking", {}).get("type") not in ("enabled", "disabled"), "thinking: not supported"
        )
        messages = body.get("messages") or []
        require(messages and all(m["role"] in ("user", "assistant") for m in messages), "messages: bad roles")
        require(all(text_of(m["content"]).strip() for m in messages), "messages: content must be non-empty")
        require(messages[-1]["role"] == "user", "assistant prefill is not supported")
        wanted = body.get("output_config", {}).get("format", {})
        require(wanted.get("type") == "json_schema", "This stand-in serves structured output only.")
        check_schema(wanted["schema"], all_required=False)
        instructions = text_of(body.get("system", ""))
        return Call(body["model"], instructions, text_of(messages[-1]["content"]), wanted["schema"])

    def error(self, status, message):
        kinds = {
            400: "invalid_request_error",
            401: "authentication_error",
            404: "not_found_error",
            429: "rate_limit_error",
            529: "overloaded_error",
        }
        error = {"type": kinds.get(status, "api_error"), "message": message}
        return JSONResponse({"type": "error", "error": error}, status)

    def reply(self, call, body, text, fault):
        stops = {"refusal": "refusal", "truncation": "max_tokens", "schema_enforcement_failed": fault}
        system = body.get("system", "")
        prefix = len(call.instructions) // 4
        marked = prefix if isinstance(system, list) and "cache_control" in system[-1] else 0
        read = marked if marked and self._was_cached(call) else 0
        return {
            "id": f"msg_{len(self.calls)}",
            "type": "message",
            "role": "assistant",
            "model": call.model,
            "content": [
                {"type": "thinking", "thinking": "", "signature": "c2ln"},
                {"type": "text", "text": text},
            ],
            "stop_reason": stops.get(fault, "end_turn"),
            "stop_sequence": None,
            "usage": {
                "input_tokens": prefix - marked + len(call.case) // 4,
                "cache_creation_input_tokens": marked - read,
                "cache_read_input_tokens": read,
                "output_tokens": len(text) // 4,
            },
        }


class OpenAiStandIn(StandIn):
    path = "/v1/chat/completions"
    models = ("house-model", "house-writer")
    fields = ("model", "messages", "max_tokens", "max_completion_tokens", "response_format", "temperature")

    def reach(self):
        return {"url": f"{self.url}/v1", "key": KEY, "judge_model": "house-model"}

    def accept(self, headers, body):
        require(headers.get("authorization") == f"Bearer {KEY}", "Incorrect API key provided", 401)
        require(body.get("model") in self.models, f"The model `{body.get('model')}` does not exist.", 404)
        require({*body} <= {*self.fields}, "Unrecognized request argument supplied")
        messages = body.get("messages") or []
        roles = ("system", "user", "assistant")
        require(messages and all(m["role"] in roles for m in messages), "messages: bad roles")
        wanted = body.get("response_format", {})
        require(wanted.get("type") == "json_schema", "This stand-in serves structured output only.")
        named = wanted.get("json_schema", {})
        require(re.fullmatch(r"[\w-]{1,64}", named.get("name", "")), "json_schema.name is required")
        check_schema(named["schema"], all_required=named.get("strict", False))
        instructions = "".join(text_of(m["content"]) for m in messages if m["role"] == "system")
        return Call(body["model"], instructions, text_of(messages[-1]["content"]), named["schema"])

    def error(self, status, message):
        return JSONResponse({"error": {"message": message, "type": "error", "code": status}}, status)

    def reply(self, call, body, text, fault):
        message = {"role": "assistant", "content": text, "refusal": None}
        if fault == "refusal":
            message |= {"content": None, "refusal": "I can't help with that."}
        if fault == "schema_enforcement_failed":
            # This API has no such stop reason: a server that ignores the schema just ends normally.
            message["content"] = json.dumps({"result": json.loads(text)})
        prefix = len(call.instructions) // 4
        finish = "length" if fault == "truncation" else "stop"
        return {
            "id": f"chatcmpl-{len(self.calls)}",
            "object": "chat.completion",
            "model": call.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": prefix + len(call.case) // 4,
                "completion_tokens": len(text) // 4,
                "prompt_tokens_details": {"cached_tokens": prefix if self._was_cached(call) else 0},
            },
        }


STAND_INS = {"claude": AnthropicStandIn, "openai": OpenAiStandIn}


@contextmanager
def serve_model(api, answer=None):
    """`api` is "claude" or "openai". Yields the stand-in."""
    stand_in = STAND_INS[api](answer)
    with serve_handler(stand_in.handle) as stand_in.url:
        yield stand_in
