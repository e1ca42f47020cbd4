"""Which mind judges and writes."""

from clara.minds.llm.settings import MindSettings
from clara.minds.llm.usage import Budget
from clara.minds.mind import Mind

__all__ = ["Budget", "MindSettings", "choose_mind"]


def choose_mind(settings: MindSettings, embedded: Mind, budget: Budget | None = None) -> Mind:
    """Calls nothing. Raises ClaraError if the settings name a mind and lack what it needs."""
    if settings.kind == "embedded":
        return embedded
    # Imported here, so that the embedded mind does not pay for loading a provider's library.
    from clara.minds.llm.providers import remote_mind

    return remote_mind(settings, budget)
