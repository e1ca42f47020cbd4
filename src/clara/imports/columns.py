"""Recognising a report by its columns, which vary from office to office."""

from collections.abc import Sequence
from typing import Literal

from clara.words.contacts import words_of

Kind = Literal[
    "team list", "tenant directory", "rent roll", "guest cards", "vacancies", "renewal offers", "policy sheet"
]

# Each field's headings, best first.
_HEADINGS = {
    "property": "property name, property, community",
    "unit": "unit, unit name, unit number, unit no, apt, apartment",
    "tenant": "tenant, tenant name, tenants, resident, resident name",
    "name": "name, full name, guest card name, prospect, prospect name, team member, employee, user",
    "first_name": "first name",
    "last_name": "last name",
    "status": "status, unit status, tenant status, renewal status, guest card status, lead status",
    "tenant_type": "tenant type",
    "phone": "phone numbers, phone number, phone, tenant phone number, telephone",
    "mobile": "mobile, mobile phone, mobile number, cell, cell phone",
    "work_phone": "work phone, office phone, desk phone",
    "email": "emails, email, email address, email addresses, tenant email",
    "size": "bd ba, bed bath, bed and bath, beds baths",
    "bedrooms": "bedrooms, beds",
    "bathrooms": "bathrooms, baths",
    "rent": "rent, monthly rent",
    "current_rent": "current rent",
    "new_rent": "new rent",
    "asking_rent": "advertised rent, listed rent, asking rent",
    "market_rent": "market rent, scheduled rent",
    "offered_rent": "offered rent, offer rent, renewal rent",
    "previous_rent": "previous rent",
    "available": "available on, available, available date, date available",
    "days_vacant": "days vacant, rent ready",
    "lease_from": "lease from, lease start",
    "lease_to": "lease to, lease end, lease ends",
    "term": "term, lease term, term months, months",
    "respond_by": "respond by date, respond by, offer expires",
    "lead": "received, interest received, inquiry received, source, lead type, guest card id",
    "application": "rental application id",
    "role": "role, job role, user role, job title, title",
    "admin": "admin",
    "prefers": "prefers",
    "days_off": "days off",
    "question": "question, questions, q, faq",
    "answer": "answer, answers, a, response",
    "topic": "topic, category, section, subject",
    "policy": "policy, policies, fact, text",
    "for_customer": "only for",
    "ends_on": "ends on",
}
_CHOICES = {field: [h.replace(" ", "") for h in text.split(", ")] for field, text in _HEADINGS.items()}

# A report has one field from each group. The first that fits wins.
_SIGNS: tuple[tuple[Kind, str], ...] = (
    ("policy sheet", "question answer"),
    ("renewal offers", "tenant previous_rent|respond_by|offered_rent"),
    ("tenant directory", "tenant phone|mobile|email"),
    ("rent roll", "unit tenant size|market_rent status"),
    ("renewal offers", "tenant term new_rent"),
    ("renewal offers", "tenant term rent current_rent"),
    ("rent roll", "unit tenant rent|current_rent"),
    ("vacancies", "unit available|days_vacant"),
    ("vacancies", "unit status asking_rent|market_rent|size"),
    ("tenant directory", "name|first_name unit phone|mobile|email lease_to|tenant_type"),
    ("guest cards", "name|first_name phone|mobile|email lead"),
    ("team list", "name|first_name role email|mobile|phone|work_phone"),
    ("policy sheet", "policy"),
    ("policy sheet", "topic answer"),
)
_PERSONAL = {"tenant", "name", "first_name", "unit", "phone", "mobile", "email"}


def heading_key(heading: str) -> str:
    return "".join(words_of(heading))


def recognise(header: Sequence[str]) -> tuple[Kind, dict[str, list[int]]] | None:
    """The kind of report that this row heads, and the positions of each field's best heading."""
    keys = [heading_key(cell) for cell in header]
    best = {field: next((h for h in choices if h in keys), None) for field, choices in _CHOICES.items()}
    fields = {field: [n for n, key in enumerate(keys) if key == h] for field, h in best.items() if h}
    for kind, groups in _SIGNS:
        # A report of tenants' insurance has a Policy column too, and must never become knowledge.
        if kind == "policy sheet" and fields.keys() & _PERSONAL:
            continue
        if all(fields.keys() & group.split("|") for group in groups.split()):
            return kind, fields
    return None
