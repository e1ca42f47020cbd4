"""Which mind to use and how to reach it, from the environment. docs/minds.md lists the variables."""

from typing import Literal

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

MindKind = Literal["embedded", "claude", "openai"]


class MindSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CLARA_MIND_",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        hide_input_in_errors=True,
    )

    mind: MindKind | None = Field(default=None, validation_alias="CLARA_MIND")
    anthropic_api_key: SecretStr = Field(default=SecretStr(""), validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: str = Field(
        default="https://api.anthropic.com", validation_alias="ANTHROPIC_BASE_URL"
    )
    url: str = ""
    """An OpenAI-compatible server, up to but not including /chat/completions."""
    key: SecretStr = SecretStr("")
    judge_model: str = ""
    writer_model: str = ""
    max_tokens: int = Field(default=8192, gt=0)
    """Room for one reply. A model's thinking counts toward it."""
    timeout: float = Field(default=45, gt=0)
    retries: int = Field(default=3, ge=0, le=10)
    first_wait: float = Field(default=1, ge=0)
    longest_wait: float = Field(default=10, ge=0)

    @property
    def kind(self) -> MindKind:
        """A server named for Clara outranks a key that may be in the environment for something else."""
        if self.mind:
            return self.mind
        if self.url:
            return "openai"
        return "claude" if self.anthropic_api_key.get_secret_value().strip() else "embedded"
