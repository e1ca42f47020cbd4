"""What the rest of Clara asks of AppFolio: carry out a change, read what changed, check the set-up."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from clara.appfolio.bookmark import progress_of
from clara.appfolio.changes import Change, read_all
from clara.appfolio.client import Client, Maintenance, Rejected
from clara.appfolio.people import user_for
from clara.appfolio.records import Home, User
from clara.appfolio.settings import Account
from clara.appfolio.sync import Sync
from clara.channels.sender import TryLater
from clara.clock import Clock
from clara.store.alerts import alert
from clara.store.database import Store
from clara.store.offices import properties_of, team_of
from clara.store.tables import Company, Outbound

LONGEST_MAINTENANCE = timedelta(hours=8)

log = logging.getLogger(__name__)


class AppFolioLink:
    def __init__(self, store: Store, clock: Clock, accounts: Sequence[Account]) -> None:
        self._store, self._clock = store, clock
        self._clients = [Client(account) for account in accounts]

    def close(self) -> None:
        for client in self._clients:
            client.close()

    def perform(self, row: Outbound) -> str:
        """Carry out an outbox row and return AppFolio's id, or raise TryLater or Refused.

        Returns "" where there is nothing to do, as for a company with no account.
        """
        client = self._by_company().get(row.company_id)
        if client is None:
            return ""
        change = Change(self._store, client, row)
        return change.assign() if row.kind == "assign" else change.showing()

    def sync(self, company_id: str) -> None:
        """Read what has changed, or raise TryLater or Refused. Does nothing while another worker is at it."""
        if client := self._by_company().get(company_id):
            Sync(self._store, self._clock, client, company_id).run()

    def sync_all(self) -> None:
        """Sync every company. A fault is alerted once for each outage, and the other companies go on."""
        clients = self._by_company()
        for company_id in clients:
            try:
                self.sync(company_id)
            except (TryLater, Rejected) as fault:
                log.warning("AppFolio was not read for company %s: %s", company_id, fault)
                self._report(company_id, fault)
        for client in self._clients:
            if client not in clients.values():
                log.warning("%s", _no_company(client.account))

    def _report(self, company_id: str, fault: TryLater | Rejected) -> None:
        with self._store.write() as db:
            company = db.get_one(Company, company_id, with_for_update={"key_share": True})
            read_to, now = progress_of(db, company_id).read_to, datetime.now(UTC)
            if isinstance(fault, Maintenance) and read_to and now - read_to < LONGEST_MAINTENANCE:
                return
            key = f"appfolio:{company_id}:{read_to}:{fault.status if isinstance(fault, Rejected) else ''}"
            text = f"Clara cannot read {company.name}'s AppFolio. {_explained(fault)}"
            alert(db, key, text, self._clock.now(), company_id)

    def check(self) -> list[str]:
        """What is wrong with the set-up, each with how to fix it. It changes nothing in AppFolio."""
        clients = self._by_company()
        problems = [_no_company(client.account) for client in self._clients if client not in clients.values()]
        for company_id, client in clients.items():
            with self._store.read() as db:
                name = db.get_one(Company, company_id).name
            try:
                problems += [f"{name}: {problem}" for problem in self._problems(company_id, client)]
            except (TryLater, Rejected) as fault:
                problems.append(f"{name}: {_explained(fault)}")
        return problems

    def _problems(self, company_id: str, client: Client) -> list[str]:
        users, homes = read_all(client, "users", User), read_all(client, "units", Home)
        for resource in ("leads", "showings"):
            next(client.pages(resource, datetime.now(UTC)))
        with self._store.read() as db:
            team, places = team_of(db, company_id), properties_of(db, company_id)
        problems = []
        for member in team:
            if (user := user_for(member, users)) is None:
                fix = "Add the address that they use in AppFolio as an alias."
                problems.append(f"no AppFolio user has {member.name}'s email address. {fix}")
            elif member.role == "leasing_agent" and user.user_role.casefold() != "leasing agent":
                fix = "Guest cards go only to its Leasing Agents, so give them that role."
                problems.append(f"{member.name} is {user.user_role or 'without a role'} in AppFolio. {fix}")
        listed = {home.property_id: home.name for home in homes}
        spare = sorted(listed.keys() - {place.appfolio_id for place in places})
        choices = ", ".join(f"{their_id} (has unit {listed[their_id]})" for their_id in spare[:10])
        hint = f" Not linked yet: {choices}." if choices else ""
        for place in places:
            if not place.appfolio_id:
                problems.append(f"{place.name} is not linked. Set its appfolio_id in the company file.{hint}")
            elif place.appfolio_id not in listed:
                problems.append(
                    f"{place.name}'s appfolio_id matches no unit. Correct it in the company file.{hint}"
                )
        return problems

    def _by_company(self) -> dict[str, Client]:
        """Worked out each time, since a company may be loaded while Clara runs."""
        if not self._clients:
            return {}
        with self._store.read() as db:
            companies = db.execute(select(Company.id, Company.name)).all()
        found: dict[str, Client] = {}
        for client in self._clients:
            wanted = client.account.company.casefold()
            for company_id, name in companies:
                if wanted in (company_id.casefold(), name.casefold()) or (not wanted and len(companies) == 1):
                    found.setdefault(company_id, client)
        return found


def _no_company(account: Account) -> str:
    wrong = (
        f"No company is called {account.company!r}"
        if account.company
        else "The AppFolio account has no company"
    )
    return f"{wrong}. Set {account.prefix}COMPANY to the name in its company file, and load that file."


def _explained(fault: TryLater | Rejected) -> str:
    return f"{fault} {fault.fix if isinstance(fault, Rejected) else 'Try again later.'}".strip()
