"""From settings to a provider and its two models, or to an error that names the variable to fix."""

import httpx
from pydantic import SecretStr

from clara.errors import ClaraError
from clara.minds.llm.mind import LlmMind
from clara.minds.llm.provider import Provider
from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Budget


def remote_mind(settings: MindSettings, budget: Budget | None = None) -> LlmMind:
    if settings.kind == "openai":
        _check_key(settings.key, "CLARA_MIND_KEY")
    elif settings.anthropic_api_key.get_secret_value().strip():
        _check_key(settings.anthropic_api_key, "ANTHROPIC_API_KEY")
    else:
        raise ClaraError("CLARA_MIND is claude, but ANTHROPIC_API_KEY is not set.")
    return LlmMind(*provider_and_models(settings), settings, budget)


def provider_and_models(settings: MindSettings) -> tuple[Provider, str, str]:
    """With the judge's model, then the writer's."""
    if settings.kind == "openai":
        from clara.minds.llm.compatible import CompatibleServer

        _check_address(settings.url, "CLARA_MIND_URL", "http://localhost:11434/v1")
        if not settings.judge_model:
            raise ClaraError("Set CLARA_MIND_JUDGE_MODEL to the name of a model that CLARA_MIND_URL serves.")
        return CompatibleServer(settings), settings.judge_model, settings.writer_model or settings.judge_model
    from clara.minds.llm.claude import JUDGE, WRITER, Claude

    _check_address(settings.anthropic_base_url, "ANTHROPIC_BASE_URL", "https://api.anthropic.com")
    return Claude(settings), settings.judge_model or JUDGE, settings.writer_model or WRITER


def _check_address(address: str, variable: str, example: str) -> None:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ClaraError(f"{variable} must be a web address, such as {example}.")


def _check_key(key: SecretStr, variable: str) -> None:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ClaraError(f"{variable} holds a character that no key has. Copy the key again.")
