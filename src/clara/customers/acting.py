"""Carrying out a customer's requests, all in one transaction. No model is called here."""

from collections.abc import Sequence
from typing import Any

from clara.customers import homes, renewing, touring
from clara.customers.judging import NEEDS_PROPERTY, Judged, Wish
from clara.customers.lines import Line
from clara.customers.work import Work, Worksheet
from clara.matters.events import CustomerChased, CustomerDropped, CustomerOptedOut
from clara.minds.judgments.stuck import Stuck
from clara.store.alerts import alert
from clara.store.consent import opt_out
from clara.store.matters import open_matters_of
from clara.store.offices import properties_of
from clara.store.threads import clear_pending
from clara.words import spelling

MISSED_CALL = "Missed call; wants a call back"
NAMED_PROPERTIES = 8


def act(sheet: Worksheet, judged: Judged) -> Work:
    customer = sheet.customer
    customer.language = judged.language or customer.language
    customer.name = customer.name or spelling.excerpt(judged.name, 60)
    customer.property_id = judged.property_id or customer.property_id
    if judged.failure:
        text = f"A customer's message could not be judged: {judged.failure}"
        alert(sheet.db, sheet.key, text, sheet.now, customer.company_id)
    if not judged.text:
        sheet.say("no_pictures")
    kind, pending = judged.pending or ("", {})
    if kind and any(wish.request.kind not in ("thanks", "greeting") for wish in judged.wishes):
        # What Clara has quoted stays quoted, but a later yes is no longer a yes to it.
        clear_pending(sheet.db, customer.thread)
        if kind == "renewal":
            sheet.ask_back(None, kind, {**pending, "confirming": False})
    placeless = [w for w in judged.wishes if not customer.property_id and w.request.kind in NEEDS_PROPERTY]
    placeless = [wish for wish in placeless if wish.stuck is None]
    substance = [w for w in judged.wishes if w.request.kind not in ("yes", "no", "greeting", "thanks")]
    for wish in _one_each(substance or judged.wishes):
        if wish not in placeless:
            _carry_out(sheet, wish, kind, pending)
    if placeless:
        _ask_which_property(sheet, " ".join(wish.asked for wish in placeless), again=kind == "property")
    return sheet.work(judged.text)


def _one_each(wishes: Sequence[Wish]) -> list[Wish]:
    """What one message says about one matter, or hands off as one task, reaches its person once."""
    merged: dict[object, Wish] = {}
    for number, wish in enumerate(wishes):
        hands_off = wish.stuck if wish.stuck and wish.stuck.path == "handoff" else None
        about = (wish.matter_id, wish.request.kind == "drop") if wish.matter_id else number
        key = (hands_off.task, hands_off.accommodation) if hands_off else about
        if earlier := merged.get(key):
            both = {"text": f"{earlier.asked} {wish.request.text}", "question": ""}
            wish = earlier.model_copy(update={"request": earlier.request.model_copy(update=both)})
        merged[key] = wish
    return list(merged.values())


def _carry_out(sheet: Worksheet, wish: Wish, awaited: str, pending: dict[str, Any]) -> None:
    request = wish.request
    offer, quoted = (pending if awaited == kind else {} for kind in ("tour", "renewal"))
    if wish.stuck and wish.stuck.task == "emergency":
        emergency(sheet, wish.asked, wish.stuck)
    elif wish.stuck:
        personal = request.personal or bool(request.question) or wish.stuck.path == "handoff"
        sheet.open_matter(wish.asked, wish.stuck, wish.origin, personal=personal, joins=wish.joins)
    elif wish.facts:
        sheet.facts += wish.facts
    elif request.kind == "drop":
        if wish.matter_id:
            sheet.send(wish.matter_id, CustomerDropped(at=sheet.now))
        sheet.say("dropped" if wish.matter_id else "no_problem")
    elif wish.matter_id:
        sheet.send(wish.matter_id, CustomerChased(at=sheet.now, text=request.text))
        sheet.say("still_looking", wish.matter_id)
    elif request.kind == "units":
        homes.list_homes(sheet, request.text)
    elif request.kind in ("book_tour", "move_tour") and sheet.customer.property_id:
        touring.arrange(sheet, request.text, offer)
    elif request.kind in ("yes", "detail") and awaited == "tour":
        touring.arrange(sheet, request.text, offer, agreed=request.kind == "yes")
    elif request.kind == "cancel_tour":
        touring.cancel(sheet)
    elif request.kind in ("tour_time", "move_tour"):
        touring.tell_time(sheet)
    elif request.kind == "quote_renewal":
        renewing.quote(sheet, request.text)
    elif request.kind == "accept_renewal" or (request.kind == "yes" and awaited == "renewal"):
        renewing.accept(sheet, request.text, quoted, explicit=request.kind == "accept_renewal")
    elif request.kind == "detail" and awaited == "renewal":
        renewing.accept(sheet, request.text, {**quoted, "confirming": False}, explicit=False)
    elif request.kind == "opt_out":
        stop_texts(sheet)
        sheet.say("opted_out")
    elif request.kind == "is_ai":
        sheet.say("is_ai")
    elif request.kind == "no" and awaited:
        sheet.say("no_problem")
    elif request.kind in ("greeting", "detail"):
        sheet.question = sheet.question or Line(name="greeting")


def _ask_which_property(sheet: Worksheet, text: str, *, again: bool) -> None:
    names = [place.name for place in properties_of(sheet.db, sheet.customer.company_id)]
    if again or not names:
        sheet.open_matter(
            text, Stuck(path="handoff", task="other"), tried="I could not tell which property they mean."
        )
        return
    spanish = sheet.customer.language == "es"
    shown = names[:NAMED_PROPERTIES] + (
        ["otra" if spanish else "another"] if names[NAMED_PROPERTIES:] else []
    )
    choices = spelling.series(shown, "o" if spanish else "or")
    sheet.ask_back(Line(name="which_property", values={"choices": choices}), "property", {"text": text})


def emergency(sheet: Worksheet, text: str, stuck: Stuck) -> None:
    if sheet.urgent:
        return
    sheet.urgent = True
    sheet.say("safety_life" if stuck.life_at_risk else "safety_property")
    # Once someone has taken an emergency nobody is paged about it, so a new report opens a new one.
    paging = [m for m in open_matters_of(sheet.db, sheet.customer.id) if m.is_emergency and not m.taken]
    if paging:
        sheet.send(paging[-1].id, CustomerChased(at=sheet.now, text=text))
        sheet.say("team_alerted", paging[-1].id)
    else:
        sheet.open_matter(text, stuck, line="team_alerted", tried="I sent them the safety wording.")


def stop_texts(sheet: Worksheet) -> None:
    customer = sheet.customer
    if customer.mobile:
        opt_out(sheet.db, customer.company_id, customer.mobile, sheet.now)
    for matter in {matter.owner_id: matter for matter in open_matters_of(sheet.db, customer.id)}.values():
        sheet.send(matter.id, CustomerOptedOut(at=sheet.now))


def missed_call(sheet: Worksheet) -> None:
    if not any(m.question.origin == "missed_call" for m in open_matters_of(sheet.db, sheet.customer.id)):
        sheet.open_matter(MISSED_CALL, Stuck(path="handoff", task="other"), "missed_call", line="missed_call")
