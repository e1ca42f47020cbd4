"""A company that is always open, and what a sound model would say in stories about its lockers.

Each locker has its own price, so a reply shows which question it answers. No model is involved.
"""

import re

import yaml

from clara.facts import Draft, Sentence
from clara.minds.judgments.claims import Claim, Claims
from clara.minds.judgments.compare import Comparison
from clara.minds.judgments.customer import Request, Understanding
from clara.minds.judgments.fair_housing import Screening
from clara.minds.judgments.reader import Extracted, Reading
from clara.minds.judgments.recall import Recall
from clara.minds.judgments.same_question import SameQuestion
from clara.minds.judgments.staff_request import StaffRequest
from clara.minds.judgments.stuck import Stuck
from clara.minds.judgments.which_matter import MatterChoice
from tests.standins.mail import ADDRESS
from tests.standins.twilio import NUMBER

ROSA, ROSAS_MOBILE, ROSAS_DESK = "rosa@staff.example", "+15125550101", "+15125550111"
BEN, BENS_MOBILE = "ben@staff.example", "+15125550102"
OFFICE_PHONE = "+15125550199"
PRIYA, OMAR = "+15125550143", "+15125550142"
THEO, THEOS_EMAIL = "+15125550144", "theo@mail.example"

PROMISE = "will get back to you"
REMARK = "this one haggles over everything"
TAKING_IT = "I will ring them myself."


def company(settings=None, phones=True, knowledge=True):
    rosa = {"name": "Rosa Delgado", "role": "leasing_agent", "email": ROSA, "mobile": ROSAS_MOBILE}
    customers = [
        {"name": "Priya Nair", "role": "prospect", "mobile": PRIYA},
        {"name": "Omar Haddad", "role": "prospect", "mobile": OMAR},
        {"name": "Theo Lang", "role": "applicant", "mobile": THEO, "email": THEOS_EMAIL},
    ]
    place = {"name": "Maple Court", "knowledge": [price(1)] if knowledge else [], "customers": customers}
    return {
        "company": "Maple Homes",
        "timezone": "America/Chicago",
        "office_hours": {"mon-sun": "00:00-23:59"},
        "default_person": "Rosa Delgado",
        "sms_number": NUMBER,
        "email": ADDRESS,
        "settings": {"quiet_from": "00:00", "quiet_until": "00:00", **(settings or {})},
        "team": [
            rosa | ({"work_phone": ROSAS_DESK} if phones else {}),
            {"name": "Ben Okafor", "role": "leasing_agent", "email": BEN, "mobile": BENS_MOBILE},
        ],
        "properties": [place | ({"office_phone": OFFICE_PHONE} if phones else {})],
    }


def company_file(folder, **options):
    path = folder / "company.yaml"
    path.write_text(yaml.safe_dump(company(**options)))
    return path


def question(locker):
    return f"How much is locker {locker}?"


def price(locker):
    return f"Locker {locker} is ${locker + 20} a month."


def answer(locker):
    return f"{price(locker)} Between us, {REMARK}."


def locker_in(text):
    found = re.search(r"ocker (\d+)", text)
    return int(found[1]) if found else None


def verdict(call):
    match call.verdict:
        case "Understanding":
            lines = filter(str.strip, call.one("customer_message").splitlines())
            return Understanding(requests=tuple(Request(kind="question", text=line) for line in lines))
        case "Recall":
            wanted = locker_in(call.one("customer_message"))
            known = call.by_id("fact").items()
            return Recall(fact_ids=tuple(id for id, text in known if wanted and locker_in(text) == wanted))
        case "Reading":
            said = call.one("staff_message")
            if prices := re.findall(r"Locker \d+ is \$\d+ a month\.", said):
                facts = (Extracted(id=f"a{n}", text=text, scope="policy") for n, text in enumerate(prices))
                return Reading(outcome="answer", facts=tuple(facts))
            if TAKING_IT in said:
                return Reading(outcome="handled", handled="following_up")
            return Reading(outcome="note")
        case "MatterChoice":
            wanted = locker_in(call.one("staff_message"))
            about = tuple(id for id, text in call.by_id("matter").items() if locker_in(text) == wanted)
            return MatterChoice(matter_ids=about, reads_as_reply=False)
        case "Draft":
            facts = call.by_id("fact").items()
            return Draft(sentences=tuple(Sentence(text=text, fact_ids=(id,)) for id, text in facts))
        case "Claims":
            return Claims(claims=(Claim(kinds=("fact",), supported=True),) * len(call.all("statement")))
    return {
        "Stuck": Stuck(path="ask", task="knowledge"),
        "SameQuestion": SameQuestion(matter_id=None),
        "StaffRequest": StaffRequest(kind="reply"),
        "Screening": Screening(concern="none"),
        "Comparison": Comparison(),
    }[call.verdict]
