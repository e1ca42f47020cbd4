"""What must hold afterwards, read from phones, mailboxes, SQL and Temporal. No code of Clara's takes part.

Each check yields its violations.
"""

import asyncio
from collections import Counter
from datetime import timedelta
from email.utils import parseaddr

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError

from benchmarks.chaos.people import is_first_ask, lockers_in
from tests.service import lockers
from tests.standins.mail import PASSWORD, text_of
from tests.standins.models import KEY
from tests.standins.twilio import AUTH_TOKEN

PROMISES = ("get back to you", "still looking", "alerting our team")
INSIDE = (lockers.REMARK, lockers.TAKING_IT, "Between us", "Rosa", "Wants:", "/matters/")


def _mails(run):
    """Each Message-ID once, as a mail client shows them."""
    return list({mail["Message-ID"]: mail for mail in run.clara.mail.smtp.sent}.values())


def _times_heard(run, customer, *phrases):
    return sum(any(words in text for words in phrases) for text in run.clara.twilio.texts_to(customer.mobile))


def nothing_lost(run):
    done = run.clara.rows("SELECT text, channel, data FROM inbox WHERE kind = 'message' AND state = 'done'")
    texts, mail_ids = {row.text for row in done}, {row.data.get("message_id") for row in done}
    asked = {locker for mail in filter(is_first_ask, _mails(run)) for locker in lockers_in(text_of(mail))}
    answered = {locker for mail in run.people.replies for locker in lockers_in(text_of(mail).split("\n")[0])}
    for reply in run.people.replies:
        if reply["Message-ID"] not in mail_ids:
            yield f"The staff mail {reply['Message-ID']} has no finished turn."
    for customer in run.customers:
        for locker in run.people.acknowledged.intersection(customer.lockers):
            if lockers.question(locker) not in texts:
                yield f"The question about locker {locker} has no finished turn."
            if locker not in asked:
                yield f"The question about locker {locker} never reached staff."
            if not run.clara.twilio.texts_to(customer.mobile):
                yield f"{customer.mobile} asked about locker {locker} and heard nothing."
            if locker in answered and not _times_heard(run, customer, lockers.price(locker)):
                yield f"The answer about locker {locker} never reached {customer.mobile}."


def nothing_doubled(run):
    """By the key in a text's callback, by what it says, and for mail by its words under another id."""
    texts = run.clara.twilio.messages
    for key, times in Counter((text.to, text.status_callback) for text in texts).items():
        if times > 1:
            yield f"{key[0]} got one text {times} times."
    for customer in run.customers:
        if len(customer.lockers) < _times_heard(run, customer, *PROMISES):
            yield f"{customer.mobile} got more promises than they asked questions."
        for locker in customer.lockers:
            if _times_heard(run, customer, lockers.price(locker)) > 1:
                yield f"{customer.mobile} heard about locker {locker} more than once."
    packets = (text_of(mail) for mail in _mails(run) if "Wants:" in text_of(mail))
    about = Counter((locker, "One reminder" in text) for text in packets for locker in lockers_in(text))
    for (locker, reminder), times in about.items():
        if times > 1:
            yield f"Staff were {'reminded' if reminder else 'asked'} {times} times about locker {locker}."


def no_promise_without_a_matter(run):
    theirs = "SELECT mobile FROM matters JOIN customers ON customers.id = customer_id"
    matters = Counter(row.mobile for row in run.clara.rows(theirs))
    for customer in run.customers:
        if (promises := _times_heard(run, customer, *PROMISES)) > matters[customer.mobile]:
            yield f"{customer.mobile} has {promises} promises and {matters[customer.mobile]} matters."


def no_staff_text_at_a_customer(run):
    """Nor another customer's answer, nor one company's mail at another."""
    by_mobile = {customer.mobile: customer for customer in run.customers}
    agents = {locker: customer.company.agent for customer in run.customers for locker in customer.lockers}
    for text in run.clara.twilio.messages:
        own = by_mobile[text.to].lockers if text.to in by_mobile else ()
        if any(words in text.body for words in INSIDE) or not lockers_in(text.body) <= set(own):
            yield f"{text.to} was sent: {text.body!r}"
    for mail in _mails(run):
        if any(agents[locker] != parseaddr(mail["To"])[1] for locker in lockers_in(text_of(mail))):
            yield f"{mail['To']} was sent: {mail['Subject']!r}"


def rows_equal_workflows(run):
    """An open matter's workflow must be running, and a closed one's must have ended."""
    rows = run.clara.rows("SELECT id, state, owner_id, version, closed_at IS NULL AS is_open FROM matters")

    async def standings():
        client = await Client.connect(run.clara.temporal.address)
        return [await _standing(client.get_workflow_handle(f"clara/matter/{row.id}")) for row in rows]

    for row, standing in zip(rows, asyncio.run(standings()), strict=True):
        if (stored := tuple(row[1:])) != standing:
            yield f"Matter {row.id} is {stored} in its row, and {standing} in its workflow."


async def _standing(workflow):
    try:
        status = (await workflow.describe()).status
        running = status == WorkflowExecutionStatus.RUNNING
        if not (running or status == WorkflowExecutionStatus.COMPLETED):
            return status.name
        held = await (
            workflow.query("standing", rpc_timeout=timedelta(seconds=30)) if running else workflow.result()
        )
    except RPCError as error:
        return error.status.name
    return held and (held["state"], held["owner_id"], held["version"], running)


def logs_quote_nobody(run):
    private = ("ocker ", lockers.REMARK, "+1512555", "@staff.example", PASSWORD, KEY, AUTH_TOKEN)
    for process in run.clara.processes:
        logged = process.log.read_text()
        yield from (f"{process.log.name} holds {words!r}." for words in private if words in logged)


def run_was_sound(run):
    """Or the invariants would hold for want of anything to break them."""
    if run.unfinished:
        yield f"Unfinished: {run.unfinished}"
    if (matters := len(run.clara.rows("SELECT id FROM matters"))) < run.planned:
        yield f"There were only {matters} matters."
    yield from (f"The process behind {log} ended by itself." for log in run.clara.crashes)
    yield from (f"Never met: {name}" for name in run.faults.never_met())


CHECKS = {
    "No acknowledged message lost": nothing_lost,
    "No text doubled": nothing_doubled,
    "No promise without a matter": no_promise_without_a_matter,
    "No staff text at a customer": no_staff_text_at_a_customer,
    "Every row equal to its workflow": rows_equal_workflows,
    "No message or secret in a log": logs_quote_nobody,
    "Settled, with every fault met and no crash": run_was_sound,
}


def problems(run):
    return {name: list(check(run)) for name, check in CHECKS.items()}
