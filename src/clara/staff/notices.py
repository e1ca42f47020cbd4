"""What Clara writes to staff about a matter. Every line is made from the record."""

from datetime import datetime
from typing import assert_never

from sqlalchemy.orm import Session

from clara.customers import door, statements
from clara.matters.effects import AskTeam, TellStaff
from clara.matters.matter import Answer, Matter
from clara.staff.records import standing_of, tour_of
from clara.staff.teaching import saved
from clara.store.tables import Customer, Member
from clara.words import spelling

MODEL_ERROR = "I couldn't read that just now, so nothing sent. Please send it again in a few minutes."
_APPROVE = "Shall I send it? You can also say no, or tell me what to change."


def token_of(matter_id: str) -> str:
    return matter_id[:8].upper()


def subject(customer: Customer, matter: Matter) -> str:
    lead = "EMERGENCY: " if matter.is_emergency else ""
    return f"{lead}{customer.label}: {spelling.excerpt(matter.question.asked, 60)} [#{token_of(matter.id)}]"


def packet(db: Session, customer: Customer, matter: Matter, ask: AskTeam, link: str, now: datetime) -> str:
    """Who, what they want, what Clara tried, the one action wanted, and the record."""
    question, name = matter.question, customer.short_label
    waiting = matter.state == "waiting_on_staff"
    if matter.is_emergency:
        lead, action = (
            f"EMERGENCY from {name}.",
            f"Please contact {name} now, and reply to say that you have it.",
        )
    elif matter.held:
        lead = f"A reply to {name} is held for approval."
        action = f'My draft: "{door.draft_text(db, matter.held.draft_id)}"\n{_APPROVE}'
    elif waiting:
        lead, action = (
            f"{name} has a question that I can't answer.",
            "Reply with the answer, and I'll pass it on.",
        )
    else:
        need = (
            "a disability accommodation request"
            if question.accommodation
            else "something that needs a person"
        )
        lead = f"{name} has {need}, so I'm handing it to you."
        action = f"Please get back to {name} and tell me when it's done, or reply with what I should say."
    if ask.occasion == "reminder":
        lead = f"One reminder: {name} is still waiting."
    elif ask.occasion == "passed_on":
        lead += " It comes to you from a teammate."
    if ask.latest:
        lead += f' {name} has just written again: "{spelling.excerpt(ask.latest, 600)}"'
    tour = tour_of(db, customer, now)
    partly = matter.answer and matter.answer.still_open and f'\nAlready answered: "{matter.answer.gist}"'
    wants = (
        question.asked if question.origin == "missed_call" else f'"{spelling.excerpt(question.asked, 1200)}"'
    )
    return (
        f"{lead}\n\n"
        f"Who: {statements.who(customer)}; {standing_of(db, customer)}{f'; tour on {tour}' if tour else ''}\n"
        f"Wants: {wants}\n"
        f"So far: {question.tried}{partly or ''}\n\n"
        f"{action}\n\n{link}"
    )


def notice(db: Session, customer: Customer, matter: Matter, told: TellStaff, link: str) -> str:
    name = customer.short_label
    other = db.get_one(Member, told.other_id).name if told.other_id else ""
    about = f'{name} ("{spelling.excerpt(matter.question.asked)}")'
    draft = door.draft_text(db, told.answer.draft_id) if told.answer else ""
    contact = f"Contact: {statements.who(customer)}"
    learned = _learned(db, customer, told.answer)
    match told.notice:
        case "queued":
            left = (
                f" It stays open for the rest: {told.answer.still_open}"
                if told.answer and told.answer.still_open
                else ""
            )
            kept = " It stays with you; tell me when it's done." if matter.state == "human_owned" else left
            text = f'Thanks. Queued for {name}: "{draft}"{learned}{kept}'
        case "held":
            text = f'This reply to {name} is held, not sent: "{draft}"\n{_APPROVE}'
        case "agreed":
            text = f"Thanks. {name} already has that answer, so nothing sent."
        case "not_needed":
            text = f"Thanks. {name} no longer needs it, so nothing sent.{learned}"
        case "stopped":
            text = f"About {name}: nothing sent. {told.words}" + f" {name} is still waiting." * matter.is_open
        case "unreachable":
            text = f"I can't reach {about}, so nothing sent and it's now with you. {contact}{learned}"
        case "thanked":
            text = f"Thank you. {name} is with you now: no reminders, nothing sent. Tell me when it's done."
        case "closed":
            text = f"Thanks. {name}'s matter is closed, nothing sent."
        case "what_to_tell":
            text = f"{name} is still owed an answer. What should I tell them?"
        case "from_records":
            text = told.words
        case "noted":
            text = f"Noted, nothing sent to {name}."
        case "passed_on":
            text = f"Noted, nothing sent to {name}. I've passed it to {other}."
        case "unclear":
            choice = f"What should I tell {name}, or are you handling it?"
            closed = f"{name}'s matter is closed. Is there something that I should tell them?"
            text = f"I wasn't sure what you meant, so nothing sent. {choice if matter.is_open else closed}"
        case "model_error":
            text = MODEL_ERROR
        case "no_draft":
            text = f"No draft for {name} is waiting any more, so nothing sent."
        case "rejected":
            text = f"Draft dropped, nothing sent. What should I tell {name} instead?"
        case "answered_by":
            text = f"{other} has answered {about}, so there's nothing for you to do."
        case "taken_by":
            text = f"{other} has taken {about}, so there's nothing for you to do."
        case "closed_by":
            text = f"{other} has dealt with {about}, and it's closed."
        case "chased":
            text = f'{about} wrote again: "{spelling.excerpt(told.words, 1200)}"\n{contact}'
        case "dropped":
            text = f"{about} says that it's no longer needed." + (
                " Please check on them." if matter.is_open else " I've closed it."
            )
        case "opted_out":
            text = f"{about} has opted out of texts, so I can't text them again. {contact}"
        case "fair_housing":
            text = f"{other}'s answer to {about} may break fair-housing rules. It was not sent or saved."
        case "expired_untaken":
            text = f"{about} has no recorded outcome, and has expired. Please check on them. {contact}"
        case "outdated":
            text = f"The facts changed before my reply to {about} went, so nothing sent. What should I say?"
        case "assignment_refused":
            text = f"AppFolio would not assign the guest card for {about}: {told.words} It's still yours."
        case _:
            assert_never(told.notice)
    return f"{text}\n\n{link}"


def _learned(db: Session, customer: Customer, answer: Answer | None) -> str:
    place = door.place_of(db, customer)
    said = (saved(db, lesson, place, customer.short_label) for lesson in (answer.lessons if answer else ()))
    return "".join(f"\n{line}" for line in dict.fromkeys(said))
