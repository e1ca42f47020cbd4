"""A mind that shows the request it would send, and sends nothing."""

from collections.abc import Callable
from typing import Any, NoReturn

from clara.minds.judgments.prompt import Prompt
from clara.minds.llm.mind import LlmMind
from clara.minds.llm.provider import Body, Provider
from clara.minds.llm.providers import provider_and_models
from clara.minds.llm.settings import MindSettings
from clara.minds.mind import Mind, MindError


class Previewed(MindError):
    """The request was shown instead of sent, so there is no verdict."""


class _Showing:
    def __init__(self, provider: Provider, show: Callable[[Body], None]) -> None:
        self.name, self._provider, self._show = provider.name, provider, show

    def body(self, prompt: Prompt[Any], model: str) -> Body:
        return self._provider.body(prompt, model)

    def send(self, body: Body) -> NoReturn:
        self._show(body)
        raise Previewed("The request was shown, not sent.")


def previewing(settings: MindSettings, show: Callable[[Body], None]) -> Mind:
    """Needs no key. Where the settings choose the embedded mind, it shows Claude's form."""
    provider, judge_model, writer_model = provider_and_models(settings)
    return LlmMind(_Showing(provider, show), judge_model, writer_model, settings)
