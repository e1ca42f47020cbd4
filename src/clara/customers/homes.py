"""Telling a customer which homes are available, and at what rent."""

from datetime import timedelta
from decimal import Decimal

from sqlalchemy import select

from clara.customers import statements
from clara.customers.work import Worksheet
from clara.minds.judgments.stuck import Stuck
from clara.store.offices import settings_of
from clara.store.tables import Unit
from clara.words.contacts import mentions
from clara.words.figures import find_figures

LISTED = 4
_ASK = Stuck(path="ask", task="knowledge")


def list_homes(sheet: Worksheet, text: str) -> None:
    customer, language = sheet.customer, sheet.customer.language
    units = list(sheet.db.scalars(select(Unit).where(Unit.property_id == customer.property_id)))
    figures = find_figures(text)
    sizes = {figure.value for figure in figures if figure.unit == "bedrooms"}
    budget = max((figure.value for figure in figures if figure.unit == "money"), default=None)
    free = sorted((unit for unit in units if unit.available_on), key=lambda unit: unit.rent or Decimal(0))
    sized = [unit for unit in free if not sizes or unit.bedrooms in sizes]
    named = [unit for unit in units if len(unit.name) > 1 and mentions(text, unit.name)]
    fitting = named or [unit for unit in sized if budget is None or (unit.rent or 0) <= budget]
    age = timedelta(days=settings_of(sheet.db, customer.company_id).stale_days)
    current = [unit for unit in units if sheet.now - unit.as_of <= age]
    shown = [u for u in fitting or sized or free if u in current and (u.rent or not u.available_on)]
    if (fitting and not shown) or not current or (not fitting and len(current) < len(units)):
        tried = "" if units else "I have no units on record for this property."
        sheet.open_matter(text, _ASK, "stale_records", tried=tried)
        return
    if not fitting:
        sheet.facts.append(statements.no_homes(language, matching=bool(free)))
    sheet.facts += [statements.home(unit, sheet.local_now.date(), language) for unit in shown[:LISTED]]
    if len(shown) > LISTED:
        sheet.facts.append(statements.more_homes(len(shown) - LISTED, language))
