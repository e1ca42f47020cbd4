"""The installation's settings, from CLARA_ variables. docs/operations.md lists them."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, FilePath, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from clara.errors import ClaraError
from clara.words.contacts import email_address


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLARA_", env_ignore_empty=True, extra="ignore")

    home: Path = Field(default_factory=lambda: Path.home() / ".clara")
    database_url: SecretStr = SecretStr("")
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    public_url: str = ""
    operator_email: str = ""
    sentry_dsn: SecretStr = SecretStr("")
    metrics_token: SecretStr = SecretStr("")
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    temporal_address: str = ""
    temporal_namespace: str = "default"
    temporal_api_key: SecretStr = SecretStr("")
    temporal_tls: bool = False
    temporal_ca_file: FilePath | None = None
    temporal_cert_file: FilePath | None = None
    temporal_key_file: FilePath | None = None
    temporal_queue: str = "clara"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _a_database(cls, url: SecretStr) -> SecretStr:
        form = r"|sqlite:///.+|postgres(ql)?(\+\w+)?://(.*@)?(\[.*\]|[^:/@]*)(:\d+)?([/?][^@]*)?"
        if not re.fullmatch(form, url.get_secret_value()):
            raise ValueError("write it like postgresql://clara:password@db.example.com:5432/clara")
        return url

    @field_validator("public_url")
    @classmethod
    def _a_web_address(cls, url: str) -> str:
        if not re.fullmatch(r"|https?://[^\s/?#]+[^\s?#]*", url):
            raise ValueError("write it like https://clara.example.com")
        return url

    @field_validator("operator_email")
    @classmethod
    def _an_email_address(cls, address: str) -> str:
        return address and email_address(address)

    @field_validator("log_level", mode="before")
    @classmethod
    def _capitals(cls, level: str) -> str:
        return level.upper()

    def make_home(self) -> None:
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise ClaraError(f"{self.home} cannot be Clara's home: {error.strerror}.") from None

    @property
    def database_file(self) -> Path:
        return self.home / "clara.db"

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() or f"sqlite:///{self.database_file}"

    @property
    def base_url(self) -> str:
        return self.public_url.rstrip("/") or f"http://localhost:{self.port}"
