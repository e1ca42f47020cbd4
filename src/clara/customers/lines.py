"""Clara's fixed lines to customers. None may invite the reply "cancel": carriers read it as STOP."""

from typing import Literal

from pydantic import Field

from clara.facts import Language, Value

LineName = Literal[
    "introduction",
    "is_ai",
    "greeting",
    "asked_team",
    "asked_team_the_rest",
    "handed_off",
    "handed_off_the_rest",
    "lease_to_follow",
    "missed_call",
    "still_looking",
    "still_on_the_rest",
    "honest",
    "honest_no_number",
    "heard_back",
    "correction",
    "dropped",
    "safety_life",
    "safety_property",
    "team_alerted",
    "opted_out",
    "which_property",
    "which_time",
    "offer_tour",
    "tour_reminder",
    "which_term",
    "confirm_renewal",
    "no_problem",
    "too_long",
    "too_many",
    "no_pictures",
]

PROMISES: frozenset[LineName] = frozenset(
    {
        "asked_team",
        "asked_team_the_rest",
        "handed_off",
        "handed_off_the_rest",
        "lease_to_follow",
        "missed_call",
        "still_looking",
        "still_on_the_rest",
        "team_alerted",
    }
)
"""The door refuses these unless they name a stored matter."""

_WORDS: dict[LineName, tuple[str, str]] = {
    "introduction": ("I'm Clara, the AI assistant for {place}.", "Soy Clara, la asistente de IA de {place}."),
    "is_ai": (
        "I'm an AI assistant, not a person, and I work with our team.",
        "Soy una asistente de IA, no una persona, y trabajo con nuestro equipo.",
    ),
    "greeting": ("How can I help?", "¿En qué le puedo ayudar?"),
    "asked_team": (
        "I've asked our team and will get back to you as soon as I hear.",
        "Le pregunté a nuestro equipo y le aviso en cuanto tenga respuesta.",
    ),
    "asked_team_the_rest": (
        "I've asked our team about the rest and will get back to you as soon as I hear.",
        "Le pregunté a nuestro equipo sobre lo demás y le aviso en cuanto tenga respuesta.",
    ),
    "handed_off": (
        "I've passed this to our team, and someone will get back to you.",
        "Pasé su mensaje a nuestro equipo y alguien le responderá.",
    ),
    "handed_off_the_rest": (
        "I've passed the rest to our team, and someone will get back to you.",
        "Pasé lo demás a nuestro equipo y alguien le responderá.",
    ),
    "lease_to_follow": (
        "Our team will follow up with the lease to sign.",
        "Nuestro equipo le hará llegar el contrato para firmar.",
    ),
    "missed_call": (
        "Sorry we missed your call. I've asked our team to call you back. You can also text me here.",
        "Lamentamos no haber contestado. Pedí a nuestro equipo que le devuelva la llamada; "
        "mientras tanto puede escribirme aquí.",
    ),
    "still_looking": ("The team is still looking into it.", "El equipo sigue revisándolo."),
    "still_on_the_rest": ("The team is still looking into the rest.", "El equipo sigue revisando lo demás."),
    "honest": (
        "I'm sorry, I don't have an answer from our team yet. You can reach the office at {phone}.",
        "Lo siento, aún no tengo respuesta de nuestro equipo. Puede llamar a la oficina al {phone}.",
    ),
    "honest_no_number": (
        "I'm sorry, I don't have an answer from our team yet. Please contact the office directly.",
        "Lo siento, aún no tengo respuesta de nuestro equipo. Por favor comuníquese con la oficina.",
    ),
    "heard_back": ("I heard back from our team.", "Ya tengo respuesta de nuestro equipo."),
    "correction": (
        "I have a correction from our team to what I told you earlier.",
        "Tengo una corrección de nuestro equipo a lo que le dije antes.",
    ),
    "dropped": ("No problem, I'll leave it there.", "De acuerdo, lo dejamos así."),
    "safety_life": (
        "Call 911 now, and get to a safe place if you can.",
        "Llame al 911 ahora y vaya a un lugar seguro si puede.",
    ),
    "safety_property": (
        "Please keep clear of the danger, and call 911 if anyone is at risk.",
        "Por favor aléjese del peligro y llame al 911 si alguien corre riesgo.",
    ),
    "team_alerted": ("I'm alerting our team right now.", "Estoy avisando a nuestro equipo ahora mismo."),
    "opted_out": (
        "Understood, you won't get any more texts from us. Text START if you change your mind.",
        "Entendido, no recibirá más mensajes de texto. Escriba START si cambia de opinión.",
    ),
    "which_property": ("Which property is this about: {choices}?", "¿De qué propiedad se trata: {choices}?"),
    "which_time": ("Which day and time suit you?", "¿Qué día y hora le convienen?"),
    "offer_tour": ("Would you like to book a tour?", "¿Quiere programar un recorrido?"),
    "tour_reminder": (
        "A reminder that your tour is on {when}, at {where}.",
        "Le recuerdo que su recorrido es el {when}, en {where}.",
    ),
    "which_term": ("Which term would you like?", "¿Qué plazo prefiere?"),
    "confirm_renewal": (
        "Do you want to accept that term and price? Please reply yes or no.",
        "¿Quiere aceptar ese plazo y precio? Responda sí o no, por favor.",
    ),
    "no_problem": ("No problem.", "De acuerdo."),
    "too_long": (
        "That message is too long for me to read. Please send a shorter one, or call the office.",
        "Ese mensaje es demasiado largo para mí. Envíe uno más corto o llame a la oficina.",
    ),
    "too_many": (
        "That's more messages than I can take in an hour. Please try again later, or call the office.",
        "Son más mensajes de los que puedo atender en una hora. Intente más tarde o llame a la oficina.",
    ),
    "no_pictures": (
        "I can't open pictures or attachments. Could you tell me in words?",
        "No puedo abrir fotos ni archivos. ¿Me lo puede explicar con palabras?",
    ),
}


class Line(Value):
    name: LineName
    values: dict[str, str] = Field(default_factory=dict)
    """From the company's own records, never from a message."""
    matter_id: str | None = None

    def said(self, language: Language) -> str:
        english, spanish = _WORDS[self.name]
        return (spanish if language == "es" else english).format(**self.values)
