"""How to reach Twilio, from the CLARA_TWILIO_ variables."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class TwilioSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLARA_TWILIO_", env_ignore_empty=True, extra="ignore")

    account_sid: str = ""
    auth_token: SecretStr = SecretStr("")
    number: str = ""
    """The number that texts come from when a company has none of its own."""
    base_url: str = "https://api.twilio.com"
    timeout: float = Field(default=15, gt=0)

    @property
    def configured(self) -> bool:
        return bool(self.account_sid and self.auth_token.get_secret_value() and self.number)
