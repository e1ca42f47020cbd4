"""Limits on what Clara takes in, set well above real use. docs/operations.md explains each."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Limits(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLARA_LIMIT_", frozen=True)

    message_characters: int = Field(default=8_000, gt=0)
    texts_an_hour: int = Field(default=60, gt=0)
    emails_an_hour: int = Field(default=20, gt=0)
    staff_messages_an_hour: int = Field(default=300, gt=0)
    send_seconds: float = Field(default=120, gt=0)
    """After this long a send is taken to have been interrupted. Retries are paced by it too."""
    model_tokens_a_day: int = Field(default=20_000_000, gt=0)
