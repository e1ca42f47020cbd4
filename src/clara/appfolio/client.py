"""AppFolio's Database API v0 over HTTP: signing in, paging, idempotency keys and what each failure means."""

import json
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx

from clara.appfolio.pace import Pace
from clara.appfolio.settings import Account
from clara.channels.sender import Refused, TryLater
from clara.store.columns import derived_id

API = "/api/v0"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MAINTENANCE_RETRY_SECONDS = 300
_TRIES = 4

Record = dict[str, Any]
_certificates = cache(httpx.create_ssl_context)


class Maintenance(TryLater):
    """Routine, some nights between 9 pm and 4 am Pacific."""


class Rejected(Refused):
    def __init__(self, why: str, status: int = 0, fix: str = "") -> None:
        super().__init__(why, bad_address=False)
        self.status = status
        self.fix = fix
        """What the operator should do, which staff need not hear."""


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Client:
    """Every method raises TryLater or Rejected when AppFolio does not do as asked."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self._http = httpx.Client(base_url=account.url, timeout=account.timeout, verify=_certificates())
        self._basic = httpx.BasicAuth(account.client_id, account.client_secret.get_secret_value())
        self._pace = Pace()
        self._token, self._token_expires = "", 0.0

    def close(self) -> None:
        self._http.close()

    def pages(
        self, resource: str, since: datetime = EPOCH, *, patience: float = 3, **filters: str
    ) -> Iterator[list[Record]]:
        """The records changed since a moment. `patience` is the longest wait on a rate limit, in seconds."""
        query = {
            f"filters[{name}]": value
            for name, value in {"LastUpdatedAtFrom": stamp(since), **filters}.items()
        }
        query["page[size]"] = "100" if resource == "leads" else "1000"
        path, followed = f"{API}/{resource}?{httpx.QueryParams(query)}", set()
        while path not in followed:
            followed.add(path)
            page = self._call("GET", path, patience)
            records = page.get("data")
            if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
                raise TryLater(f"AppFolio's list of {resource} came without its records.")
            yield records
            if not page.get("next_page_path"):
                return
            # Only the path is taken, so the credentials go to no other host. It may or may not hold API.
            onward = urlsplit(str(page["next_page_path"]))
            path = f"{API}/{onward.path.removeprefix(API).lstrip('/')}?{onward.query}"
        raise TryLater(f"AppFolio's pages of {resource} run in a circle.")

    def write(self, method: str, path: str, body: Record, key: str) -> Record:
        """The same `key`, path and body take effect once, however often they are sent in 24 hours."""
        # AppFolio refuses a key that comes back with another body, so the body is part of the key.
        once = derived_id(key, method, path, json.dumps(body, sort_keys=True))
        return self._call(method, f"{API}/{path}", 3, {"Idempotency-Key": once}, body)

    def create(self, resource: str, body: Record, key: str) -> str:
        if made := self.write("POST", resource, body, key).get("Id"):
            return str(made)
        raise TryLater(f"AppFolio added to its {resource} and gave no id.")

    def _call(
        self,
        method: str,
        path: str,
        patience: float,
        headers: dict[str, str] | None = None,
        body: Record | None = None,
    ) -> Record:
        for attempt in range(_TRIES):
            signed = {"X-AppFolio-Developer-ID": self.account.developer_id, **(headers or {})}
            if oauth := self.account.database_id:
                signed |= {"X-AppFolio-Database-ID": oauth, "Authorization": f"Bearer {self._bearer()}"}
            self._pace.take_turn(patience)
            response = self._send(
                method, path, headers=signed, json=body, auth=None if oauth else self._basic
            )
            if response.status_code == 429:
                self._pace.pause(_retry_after(response) or 1)
            elif response.status_code == 401 and oauth and attempt == 0:
                self._token_expires = 0.0
            else:
                break
        return self._read(response)

    def _bearer(self) -> str:
        if time.monotonic() >= self._token_expires:
            secret = self.account.client_secret.get_secret_value()
            form = {
                "grant_type": "client_credentials",
                "client_id": self.account.client_id,
                "client_secret": secret,
            }
            granted = self._read(self._send("POST", "/oauth/token", data=form))
            if not granted.get("access_token"):
                raise TryLater("AppFolio's sign-in gave no token.")
            self._token = str(granted["access_token"])
            self._token_expires = time.monotonic() + float(granted.get("expires_in") or 300) - 30
        return self._token

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            return self._http.request(method, path, **options)
        except httpx.HTTPError as error:
            raise TryLater(
                f"AppFolio did not answer at {self.account.url} ({type(error).__name__})."
            ) from error

    def _read(self, response: httpx.Response) -> Record:
        status, prefix = response.status_code, self.account.prefix
        try:
            body = response.json() if response.content else {}
        except ValueError:
            body = None
        if response.is_success and isinstance(body, dict):
            return body
        if response.is_success:
            raise TryLater(f"The answer from {self.account.url} is not AppFolio's JSON.")
        if status == 533:
            raise Maintenance(
                "AppFolio is closed for maintenance.", _retry_after(response) or MAINTENANCE_RETRY_SECONDS
            )
        if status == 701:
            fix = "Ask the company's AppFolio administrator to enable it again."
            raise Rejected("Clara's integration is switched off in AppFolio.", status, fix)
        if status == 401:
            fix = f"Check {prefix}CLIENT_ID, CLIENT_SECRET, DEVELOPER_ID and, for OAuth, DATABASE_ID."
            raise Rejected("AppFolio does not accept Clara's credentials.", status, fix)
        if status == 403:
            fix = (
                "Check that the plan includes the Database API and that the credentials have this permission."
            )
            raise Rejected("AppFolio does not give Clara permission for that.", status, fix)
        if status == 429:
            raise TryLater("AppFolio's limit on requests has been reached.", _retry_after(response))
        if status in (408, 409) or status >= 500:
            raise TryLater(f"AppFolio is busy or failing (HTTP {status}).", _retry_after(response))
        said = str(body.get("message") or "")[:200] if isinstance(body, dict) else ""
        raise Rejected(f"AppFolio refused the request (HTTP {status}). {said}".strip(), status)


def _retry_after(response: httpx.Response) -> float | None:
    seconds = response.headers.get("Retry-After", "")
    return min(float(seconds), 3600) if seconds.replace(".", "", 1).isdecimal() else None
