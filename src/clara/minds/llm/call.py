"""The one model call: a prompt in, a typed and vetted verdict out."""

import logging
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace

from pydantic import ValidationError

from clara.minds.judgments.prompt import Prompt, Verdict, unquoted
from clara.minds.llm.provider import Body, Interrupted, Provider, Reply, timed_out
from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Budget, Usage
from clara.minds.llm.vetting import Refused
from clara.minds.mind import MindUnreadable

log = logging.getLogger(__name__)


class Caller:
    def __init__(self, provider: Provider, settings: MindSettings, budget: Budget | None) -> None:
        self._provider, self._settings, self._budget = provider, settings, budget
        self._counting = threading.Lock()
        self.usage = Usage()

    def call(
        self, prompt: Prompt[Verdict], model: str, vet: Callable[[Verdict], Verdict] = lambda verdict: verdict
    ) -> Verdict:
        """Raises the last attempt's error once the retries are spent, and a rejection at once."""
        asked = prompt
        for retry in range(self._settings.retries):
            try:
                return vet(self.attempt(asked, model))
            except Interrupted as error:
                log.warning("%s Trying again.", error)
                time.sleep(self._pause(retry, error.retry_after))
            except MindUnreadable as error:
                log.warning("%s Trying again.", error)
                if isinstance(error, Refused):
                    # Unless it is told, a model tends to make the same mistake again.
                    asked = replace(prompt, case=f"{prompt.case}\n\nThis is a second try. {error}")
        return vet(self.attempt(asked, model))

    def attempt(self, prompt: Prompt[Verdict], model: str) -> Verdict:
        if self._budget:
            self._budget.check()
        reply = self._send_in_time(self._provider.body(prompt, model))
        with self._counting:
            self.usage += reply.usage
        if self._budget:
            self._budget.spent(reply.usage.tokens)
        if reply.fault:
            raise MindUnreadable(f"{self._provider.name} {reply.fault}.")
        malformed = f"{self._provider.name} sent a reply that does not fit the schema."
        try:
            verdict = prompt.verdict.model_validate_json(unquoted(reply.text), strict=True)
        except ValidationError:
            raise MindUnreadable(malformed) from None
        # A field's default is no judgment, so a reply that leaves one out is not a whole verdict.
        if verdict.model_dump(exclude_unset=True) != verdict.model_dump():
            raise MindUnreadable(malformed)
        return verdict

    def _send_in_time(self, body: Body) -> Reply:
        """An HTTP client's time-out is for each read, so a server that trickles bytes would never meet it."""
        reply: Future[Reply] = Future()

        def send() -> None:
            try:
                reply.set_result(self._provider.send(body))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=send, name="model-call", daemon=True).start()
        if not wait([reply], self._settings.timeout).done:
            raise timed_out(self._provider.name, self._settings.timeout)
        return reply.result()

    def _pause(self, retry: int, retry_after: float) -> float:
        backoff = self._settings.first_wait * 2.0**retry * random.uniform(0.75, 1)
        return min(self._settings.longest_wait, max(backoff, retry_after))
