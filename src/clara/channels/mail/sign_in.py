"""What IMAP and SMTP share: the TLS context, and OAuth2 tokens for Gmail and Microsoft 365."""

import ssl
import time

import httpx

from clara.channels.mail.settings import MailSettings


class MailboxUnavailable(Exception):
    """The mail server cannot be used; the message says how to fix it."""


def tls_context(settings: MailSettings) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.ca_file or None)
    except OSError as error:
        raise MailboxUnavailable(f"Cannot read CLARA_MAIL_CA_FILE {settings.ca_file}: {error}") from error


def how_to_sign_in(settings: MailSettings) -> str:
    if settings.oauth_client_id:
        return "Check CLARA_MAIL_USER, and that the OAuth2 app may use this mailbox (docs/email.md)."
    hints = {
        "gmail": " Gmail takes an app password or OAuth2, never the account's password.",
        "microsoft": " Microsoft 365 needs OAuth2: set CLARA_MAIL_OAUTH_CLIENT_ID (docs/email.md).",
    }
    return "Check CLARA_MAIL_USER and CLARA_MAIL_PASSWORD." + hints.get(settings.provider, "")


class AccessTokens:
    """Keeps a token until a minute before it expires, or until a server turns it down."""

    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._refresh_token = settings.oauth_refresh_token.get_secret_value()
        self._token = ""
        self._good_until = 0.0

    def get(self) -> str:
        if time.monotonic() >= self._good_until:
            self._renew()
        return self._token

    def forget(self) -> None:
        self._good_until = 0.0

    def _renew(self) -> None:
        settings = self._settings
        if not settings.oauth_token_url:
            raise MailboxUnavailable("OAuth2 needs CLARA_MAIL_PROVIDER or CLARA_MAIL_OAUTH_TOKEN_URL.")
        form = {"client_id": settings.oauth_client_id}
        if secret := settings.oauth_client_secret.get_secret_value():
            form["client_secret"] = secret
        if self._refresh_token:
            form |= {"grant_type": "refresh_token", "refresh_token": self._refresh_token}
        else:
            form |= {"grant_type": "client_credentials", "scope": "https://outlook.office365.com/.default"}
        try:
            response = httpx.post(settings.oauth_token_url, data=form, timeout=settings.timeout)
            if response.status_code in (400, 401):
                raise MailboxUnavailable(
                    f"The OAuth2 sign-in was refused ({response.json()['error']}). Check "
                    "CLARA_MAIL_OAUTH_CLIENT_ID and CLARA_MAIL_OAUTH_CLIENT_SECRET, "
                    "or renew CLARA_MAIL_OAUTH_REFRESH_TOKEN."
                )
            grant = response.raise_for_status().json()
            self._token = grant["access_token"]
            self._good_until = time.monotonic() + float(grant.get("expires_in", 300)) - 60
        except (httpx.HTTPError, ValueError, KeyError, TypeError) as error:
            raise MailboxUnavailable(
                f"No OAuth2 token from {settings.oauth_token_url} ({type(error).__name__}). "
                "Check the network and that URL."
            ) from error
        # Microsoft issues a new refresh token with each grant.
        self._refresh_token = grant.get("refresh_token", self._refresh_token)
