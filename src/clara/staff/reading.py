"""The one reader of staff replies."""

from clara.minds.judgments.reader import Reading, StaffMessage
from clara.minds.mind import Mind


def read_reply(mind: Mind, message: StaffMessage) -> Reading:
    """Only an answer keeps its facts, and an answer with none is unclear. Raises MindError."""
    reading = mind.read(message)
    facts = tuple(fact for fact in reading.facts if fact.text.strip())
    if reading.outcome == "answer" and not facts:
        return Reading(outcome="unclear", why="An answer with nothing in it for the customer.")
    return reading.model_copy(update={"facts": facts if reading.outcome == "answer" else ()})
