"""A stand-in for AppFolio's Database API v0 that enforces its documented contract, failures included.

with serve_appfolio() as appfolio:
    place = appfolio.add_property()
    appfolio.add("units", Name="5A", PropertyId=place, Status="Vacant", ListedRent="1850.00")
    environment = appfolio.variables()
"""

import base64
import json
import math
import time
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response
from uvicorn.protocols.http import h11_impl

from clara.words.contacts import phone_number
from tests.standins.http import serve_handler

# uvicorn knows no status above 599.
h11_impl.STATUS_PHRASES.setdefault(701, b"Invalid Credential")

CLIENT_ID, SECRET, DEVELOPER_ID, DATABASE_ID = "client", "stand-in-secret", "developer", "database"
LIMITS = ((8, 1), (256, 60), (4096, 3600))
FILTERS = {
    "users": {"Id", "LastUpdatedAtFrom"},
    "leads": {"Id", "LastUpdatedAtFrom", "PropertyId"},
    "units": {"Id", "LastUpdatedAtFrom", "PropertyId"},
    "showings": {"Id", "LastUpdatedAtFrom"},
}


class Failure(Exception):
    def __init__(self, status, message, headers=None):
        self.response = JSONResponse({"code": status, "message": message}, status, headers)


class Seen(NamedTuple):
    method: str
    path: str
    query: dict
    status: int
    replayed: bool


def stamp(moment=None):
    return (moment or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _moment(text, status):
    try:
        return datetime.strptime(text, "%Y-%m-%dT%H:%M:%SZ")
    except (TypeError, ValueError):
        raise Failure(status, "Times are written YYYY-MM-DDThh:mm:ssZ.") from None


def _fields(body, required=(), optional=()):
    if missing := [name for name in required if not body.get(name)]:
        raise Failure(400, f"{missing[0]} is required.")
    if unknown := body.keys() - {*required, *optional}:
        raise Failure(400, f"{min(unknown)} cannot be written.")


class AppFolio:
    def __init__(self):
        self.url = ""
        self.records = {resource: {} for resource in FILTERS}
        self.properties = set()
        self.notes = []
        """Each a guest card's id and the note's body."""
        self.seen = []
        self.tokens = set()
        self.limits = LIMITS
        self.page_caps = {"leads": 100}
        self.page_prefix = "/api/v0"
        self.maintenance = self.disabled = self.read_only = False
        self.after_answer = lambda method, path: None
        """Runs once an answer is worked out and before it is sent."""
        self._faults, self._replays, self._times = [], {}, []

    def variables(self, prefix="CLARA_APPFOLIO_", oauth=False):
        values = {
            "URL": self.url,
            "CLIENT_ID": CLIENT_ID,
            "CLIENT_SECRET": SECRET,
            "DEVELOPER_ID": DEVELOPER_ID,
        }
        values |= {"DATABASE_ID": DATABASE_ID} if oauth else {}
        return {prefix + name: value for name, value in values.items()}

    def add_property(self, property_id=None):
        property_id = property_id or str(uuid.uuid4())
        self.properties.add(property_id)
        return property_id

    def add(self, resource, **fields):
        defaults = {
            "users": {"UserRole": "Leasing Agent"},
            "leads": {"GuestCardId": str(uuid.uuid4()), "Status": "active", "AssignedUserId": None},
            "units": {"Status": "Occupied", "ListedRent": None, "AvailableOn": None},
            "showings": {"Status": "scheduled", "Notes": None},
        }
        record = {"Id": str(uuid.uuid4()), "LastUpdatedAt": stamp(), **defaults[resource], **fields}
        self.records[resource][record["Id"]] = record
        return record

    def edit(self, record, **fields):
        """As staff would, in AppFolio itself."""
        record.update(fields, LastUpdatedAt=stamp())

    def all(self, resource):
        return list(self.records[resource].values())

    def fail(self, status, on="", *, times=1, done=False, headers=None, stall=0, page=None):
        """Fail the next requests that start with `on`, like "POST /leads". With `done` they take effect."""
        response = Failure(status, "Injected.", headers).response if page is None else Response(page, status)
        self._faults += [(on, response, done, stall)] * times

    async def handle(self, request):
        raw, method, path = await request.body(), request.method, request.url.path.removeprefix("/api/v0")
        fault = next((fault for fault in self._faults if f"{method} {path}".startswith(fault[0])), None)
        if fault:
            self._faults.remove(fault)
        _, response, done, stall = fault or ("", None, True, 0)
        if done:
            try:
                answer = self._answer(request, path, raw)
            except Failure as failure:
                answer = failure.response
            response = response or answer
        replayed = "Idempotent-Replayed" in response.headers
        self.seen.append(Seen(method, path, dict(request.query_params), response.status_code, replayed))
        await run_in_threadpool(lambda: (self.after_answer(method, path), time.sleep(stall)))
        return response

    def _answer(self, request, path, raw):
        if (request.method, request.url.path) == ("POST", "/oauth/token"):
            return self._grant(dict(parse_qsl(raw.decode())))
        if not request.url.path.startswith("/api/v0/"):
            raise Failure(404, "Not found.")
        self._admit(request.headers)
        if request.method == "GET":
            return self._list(path.strip("/"), dict(request.query_params))
        if self.read_only:
            raise Failure(403, "Insufficient permissions.")
        if request.headers.get("content-type") != "application/json":
            raise Failure(400, "The body must be JSON.")
        key, asked = request.headers.get("Idempotency-Key"), (request.method, path, raw)
        if key in self._replays:
            if self._replays[key][0] != asked:
                raise Failure(422, "This Idempotency-Key was used for another request.")
            return JSONResponse(self._replays[key][1], headers={"Idempotent-Replayed": "true"})
        result = self._write(request.method, path.strip("/").split("/"), json.loads(raw))
        if key:
            self._replays[key] = (asked, result)
        return JSONResponse(result)

    def _grant(self, form):
        if form != {"grant_type": "client_credentials", "client_id": CLIENT_ID, "client_secret": SECRET}:
            raise Failure(401, "Invalid client.")
        self.tokens.add(token := uuid.uuid4().hex)
        return JSONResponse({"access_token": token, "token_type": "Bearer", "expires_in": 300})

    def _admit(self, headers):
        scheme, _, proof = headers.get("Authorization", "").partition(" ")
        basic = scheme == "Basic" and proof == base64.b64encode(f"{CLIENT_ID}:{SECRET}".encode()).decode()
        bearer = (
            scheme == "Bearer"
            and proof in self.tokens
            and headers.get("X-AppFolio-Database-ID") == DATABASE_ID
        )
        if not (basic or bearer) or headers.get("X-AppFolio-Developer-ID") != DEVELOPER_ID:
            raise Failure(401, "Access denied.")
        now = time.monotonic()
        for count, seconds in self.limits:
            if len(self._times) >= count and (wait := self._times[-count] + seconds - now) > 0:
                raise Failure(429, "Too many requests.", {"Retry-After": str(math.ceil(wait))})
        self._times.append(now)
        if self.disabled:
            raise Failure(701, "The integration is disabled.")
        if self.maintenance:
            raise Failure(533, "Data unavailable.")

    def _list(self, resource, query):
        if resource not in FILTERS:
            raise Failure(404, "Not found.")
        filters = {name[8:-1]: value for name, value in query.items() if name.startswith("filters[")}
        needed = {"LastUpdatedAtFrom"} if resource == "users" else {"Id", "LastUpdatedAtFrom"}
        if filters.keys() - FILTERS[resource] or not needed & filters.keys():
            raise Failure(400, "Give filters[Id] or filters[LastUpdatedAtFrom], and no undocumented filter.")
        since = filters.pop("LastUpdatedAtFrom", "1970-01-01T00:00:00Z")
        _moment(since, 400)
        found = [
            r for r in self.all(resource) if r["LastUpdatedAt"] >= since and filters.items() <= r.items()
        ]
        cap = self.page_caps.get(resource, 1000)
        size, number = min(int(query.get("page[size]", cap)), cap), int(query.get("page[number]", 1))
        onward = (
            f"{self.page_prefix}/{resource}?{urlencode({**query, 'page[number]': number + 1}, safe='[]')}"
        )
        data, more = found[(number - 1) * size : number * size], number * size < len(found)
        return JSONResponse({"data": data, "next_page_path": onward if more else None})

    def _write(self, method, parts, body):
        match method, parts:
            case "POST", ["leads"]:
                return self._new_lead(body)
            case "PATCH", ["leads", lead_id]:
                lead = self._one("leads", lead_id, 404)
                _fields(body, optional=["AssignedUserId"])
                user = self.records["users"].get(body.get("AssignedUserId"), {})
                if body.get("AssignedUserId") and user.get("UserRole") != "Leasing Agent":
                    raise Failure(422, "User not found.")
                self.edit(lead, **body)
                return {"Id": lead_id}
            case "POST", ["leads", card_id, "notes"]:
                if all(lead["GuestCardId"] != card_id for lead in self.all("leads")):
                    raise Failure(404, "Guest card not found.")
                _fields(body, ["Body"])
                if len(body["Body"]) > 65_535:
                    raise Failure(422, "Body is too long.")
                self.notes.append((card_id, body["Body"]))
                return {"Id": str(uuid.uuid4())}
            case "POST", ["showings"]:
                _fields(body, ["LeadId", "UnitId", "StartAt", "EndAt"], ["Notes", "Status", "AssignedUserId"])
                self._one("leads", body["LeadId"], 422)
                self._one("units", body["UnitId"], 422)
                self._check_showing(body, body)
                return {"Id": self.add("showings", **body)["Id"]}
            case "PATCH", ["showings", showing_id]:
                showing = self._one("showings", showing_id, 404)
                _fields(body, optional=["StartAt", "EndAt", "Notes", "Status", "AssignedUserId"])
                self._check_showing(showing | body, body)
                self.edit(showing, **body)
                return {"Id": showing_id}
        raise Failure(404, "Not found.")

    def _one(self, resource, record_id, status):
        if record_id not in self.records[resource]:
            raise Failure(status, "Record not found.")
        return self.records[resource][record_id]

    def _check_showing(self, showing, body):
        if _moment(showing["StartAt"], 422) >= _moment(showing["EndAt"], 422):
            raise Failure(422, "EndAt must follow StartAt.")
        if body.get("Status", "scheduled") not in ("scheduled", "canceled", "no-show"):
            raise Failure(422, "That Status cannot be written.")

    def _new_lead(self, body):
        _fields(body, ["FirstName", "LastName", "PropertyId"], ["Email", "PhoneNumber", "Source", "UnitIds"])
        if body["PropertyId"] not in self.properties:
            raise Failure(422, "Property not found.")

        def contacts(lead):
            return {lead.get("Email"), lead.get("PhoneNumber") and phone_number(lead["PhoneNumber"])} - {None}

        for lead in self.all("leads"):
            if lead["PropertyId"] == body["PropertyId"] and contacts(lead) & contacts(body):
                self.edit(lead, **body)
                return {"Id": lead["Id"], "Duplicate": True}
        return {"Id": self.add("leads", **body)["Id"], "Duplicate": False}


@contextmanager
def serve_appfolio():
    appfolio = AppFolio()
    with serve_handler(appfolio.handle) as appfolio.url:
        yield appfolio
