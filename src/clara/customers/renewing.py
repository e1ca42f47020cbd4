"""Quoting a renewal offer, and recording an explicit yes to one stated term and price."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from clara.customers import statements
from clara.customers.lines import Line
from clara.customers.work import Worksheet
from clara.minds.judgments.stuck import Stuck
from clara.store.offices import settings_of
from clara.words import spelling
from clara.words.figures import find_figures

_FOR_THE_MANAGER = Stuck(path="handoff", task="renewal")


def quote(sheet: Worksheet, text: str) -> None:
    if terms := _open_terms(sheet, text):
        named = {figure.value for figure in find_figures(text) if figure.unit == "months"}
        _state(sheet, {months: rent for months, rent in terms.items() if months in named} or terms, None)


def accept(sheet: Worksheet, text: str, quoted: dict[str, Any], *, explicit: bool) -> None:
    """`quoted` is what Clara last stated. Without `explicit`, the words are only a yes or a choice."""
    terms = _open_terms(sheet, text)
    if not terms:
        return
    figures = [figure for figure in find_figures(text) if figure.unit in ("months", "money", "number")]
    stated = {months for months, rent in terms.items() if [months, str(rent)] in quoted.get("terms", ())}
    named = {months for months, rent in terms.items() if any(f.value in (months, rent) for f in figures)}
    chosen = named or stated or set(terms)
    strange = any(all(f.value not in term for term in terms.items()) for f in figures)
    if len(chosen) > 1 or strange:
        _state(sheet, terms, Line(name="which_term"))
        return
    (months,) = chosen
    price_is_stated = months in stated or any(figure.value == terms[months] for figure in figures)
    if not (price_is_stated and (explicit or quoted.get("confirming"))):
        _state(sheet, {months: terms[months]}, Line(name="confirm_renewal"))
    elif _is_stale(sheet):
        sheet.open_matter(text, Stuck(path="ask", task="renewal"), "stale_records")
    else:
        _record(sheet, months, terms[months])


def _open_terms(sheet: Worksheet, text: str) -> dict[int, Decimal]:
    """The terms that can be accepted. If there are none, the reply has been seen to."""
    customer = sheet.customer
    if customer.accepted_months and customer.accepted_rent is not None:
        sheet.facts.append(
            statements.acceptance(customer.accepted_months, customer.accepted_rent, customer.language)
        )
        sheet.actions.add("renewal_accepted")
        if any(f.unit == "months" and f.value != customer.accepted_months for f in find_figures(text)):
            sheet.open_matter(text, _FOR_THE_MANAGER, tried="They have already accepted another term.")
    elif not customer.offer:
        sheet.open_matter(text, _FOR_THE_MANAGER, tried="I have no renewal offer on record for them.")
    elif customer.offer_expires and customer.offer_expires < sheet.local_now.date():
        sheet.facts.append(statements.offer_expired(customer.offer_expires, customer.language))
        sheet.open_matter(text, _FOR_THE_MANAGER, tried="Their offer has expired.", line="handed_off")
    else:
        return {int(term["months"]): Decimal(str(term["rent"])) for term in customer.offer}
    return {}


def _is_stale(sheet: Worksheet) -> bool:
    age = timedelta(days=settings_of(sheet.db, sheet.customer.company_id).stale_days)
    return sheet.customer.offer_as_of is None or sheet.now - sheet.customer.offer_as_of > age


def _state(sheet: Worksheet, terms: dict[int, Decimal], question: Line | None) -> None:
    sheet.facts += [statements.offer(months, rent, sheet.customer.language) for months, rent in terms.items()]
    stated = [[months, str(rent)] for months, rent in terms.items()]
    confirming = question is not None and question.name == "confirm_renewal"
    sheet.ask_back(question, "renewal", {"terms": stated, "confirming": confirming})


def _record(sheet: Worksheet, months: int, rent: Decimal) -> None:
    customer = sheet.customer
    customer.accepted_months, customer.accepted_rent, customer.accepted_at = months, rent, sheet.now
    sheet.actions.add("renewal_accepted")
    sheet.facts.append(statements.acceptance(months, rent, customer.language))
    sheet.open_matter(
        f"Accepted the renewal: {months} months at {spelling.money(rent)} a month. The lease needs signing.",
        Stuck(path="handoff", task="paperwork"),
        line="lease_to_follow",
        tried="I recorded their acceptance.",
        module="renewals",
    )
