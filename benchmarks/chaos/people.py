"""Customers, Twilio's webhooks and staff. They see only what reaches a phone or a mailbox."""

import random
import re
from functools import partial

import httpx

from benchmarks.chaos.timeline import Timeline
from tests.service import lockers
from tests.standins.mail import text_of

RETRY_SECONDS = 0.5
_TOKEN = re.compile(r"\[#\w+\]")


def lockers_in(text):
    return {int(number) for number in re.findall(r"ocker (\d+)", text)}


def is_first_ask(mail):
    return "Wants:" in text_of(mail) and "One reminder" not in text_of(mail)


class People:
    def __init__(self, twilio, mail, customers, seed):
        self._twilio, self._mail, self._seed = twilio, mail, seed
        self.timeline = Timeline(12)
        self._askers = {locker: customer for customer in customers for locker in customer.lockers}
        self._texts_seen = self._mails_seen = 0
        self._message_ids, self._asks = set(), {}
        self.acknowledged = set()
        """The lockers whose question Clara acknowledged with a 200."""
        self.replies = []
        """The mails that the IMAP server took from staff."""
        self.posts = []
        """Each webhook's status, or None where no answer came."""

    def write_in(self, customer):
        """A second question may overtake the first. A copy comes at once, or after the answer."""
        for locker in customer.lockers:
            chance = self._chance(locker)
            first = chance.uniform(0, 2)
            for delay in (0, *chance.choice([(), (0,), (chance.uniform(0, 10),)])):
                self.timeline.after(first + delay, self._ask, customer, locker)

    def advance(self):
        """React to whatever Clara has sent. True if nobody has anything left to do."""
        for text in self._twilio.messages[self._texts_seen :]:
            self._texts_seen += 1
            chance = self._chance(text.to, text.body)
            # With no report at all, only reconciling can settle a send whose outcome is unknown.
            for status in chance.choice([(), ("sent", "delivered"), ("sent", "delivered", "delivered")]):
                self.timeline.after(chance.uniform(0, 2), self._report, text, status)
        for mail in self._mail.smtp.sent[self._mails_seen :]:
            self._mails_seen += 1
            if mail["Message-ID"] not in self._message_ids:
                self._message_ids.add(mail["Message-ID"])
                self._read(mail)
        return self.timeline.advance()

    def _chance(self, *about):
        """The same whatever order the threads run in."""
        return random.Random(repr((self._seed, about)))

    def _ask(self, customer, locker):
        question, sid = lockers.question(locker), f"SM{locker:032}"
        post = partial(self._twilio.text_in, customer.mobile, question, customer.company.number, sid)
        if self._is_acknowledged(post):
            self.acknowledged.add(locker)
        else:
            self.timeline.after(RETRY_SECONDS, self._ask, customer, locker)

    def _report(self, text, status):
        if not self._is_acknowledged(partial(self._twilio.report, text, status)):
            self.timeline.after(RETRY_SECONDS, self._report, text, status)

    def _is_acknowledged(self, post):
        try:
            status = post().status_code
        except httpx.TransportError:
            status = None
        self.posts.append(status)
        return status == 200

    def _read(self, mail):
        """Staff reply to an ask once, and again whenever Clara says that she could not use the reply."""
        token = _TOKEN.search(mail["Subject"])[0]
        if is_first_ask(mail):
            ask = self._asks[token] = mail
        elif re.search("send it again|could not write the reply", text_of(mail)):
            ask = self._asks[token]
        else:
            return
        wanted = sorted(lockers_in(text_of(ask)))
        fate = self._askers[wanted[0]].fate
        if fate != "ignored":
            words = lockers.TAKING_IT if fate == "taken" else " ".join(map(lockers.price, wanted))
            delay = self._chance(*wanted).uniform(0, 3)
            self.timeline.after(delay, self._reply, ask, f"{words} Between us, {lockers.REMARK}.")

    def _reply(self, ask, words):
        self.replies.append(self._mail.reply(ask, words))
