"""How to reach Clara's mailbox, from the CLARA_MAIL_ variables."""

from typing import Literal, Self

from pydantic import Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

Security = Literal["tls", "starttls", "none"]

_HOSTS = {
    "gmail": ("imap.gmail.com", "smtp.gmail.com", "mx.google.com"),
    "microsoft": ("outlook.office365.com", "smtp.office365.com", "microsoft"),
}


class MailSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLARA_MAIL_", env_ignore_empty=True, extra="ignore")

    address: str = ""
    provider: Literal["gmail", "microsoft", "other"] = "other"
    """Fills in the hosts, the token URL and `authserv_id`."""
    imap_host: str = ""
    imap_port: int = 993
    imap_security: Security = "tls"
    folder: str = "INBOX"
    smtp_host: str = ""
    smtp_port: int = 587
    smtp_security: Security = "starttls"
    ca_file: str = ""
    """A private certificate authority to trust instead of the system's."""
    user: str = ""
    """Defaults to the address."""
    password: SecretStr = SecretStr("")
    oauth_client_id: str = ""
    oauth_client_secret: SecretStr = SecretStr("")
    oauth_refresh_token: SecretStr = SecretStr("")
    """Without one, the client-credentials grant is used."""
    oauth_tenant: str = "organizations"
    oauth_token_url: str = ""
    authserv_id: str = ""
    """The name that the receiving server puts first in Authentication-Results, or `microsoft`."""
    poll_seconds: float = Field(default=15, gt=0)
    timeout: float = Field(default=30, gt=0)

    @model_validator(mode="after")
    def _fill_defaults(self) -> Self:
        imap_host, smtp_host, authserv_id = _HOSTS.get(self.provider, ("", "", ""))
        token_urls = {
            "gmail": "https://oauth2.googleapis.com/token",
            "microsoft": f"https://login.microsoftonline.com/{self.oauth_tenant}/oauth2/v2.0/token",
        }
        self.user = self.user or self.address
        self.imap_host = self.imap_host or imap_host
        self.smtp_host = self.smtp_host or smtp_host
        self.authserv_id = self.authserv_id or authserv_id
        self.oauth_token_url = self.oauth_token_url or token_urls.get(self.provider, "")
        return self

    @property
    def configured(self) -> bool:
        return bool(self.address and self.imap_host and self.smtp_host)
