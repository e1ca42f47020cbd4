"""Which of a company's properties a file or a row is about."""

from collections.abc import Sequence

from clara.errors import ClaraError
from clara.store.tables import Property
from clara.words.contacts import words_of


def choose_property(places: Sequence[Property], name: str | None, what: str = "") -> Property:
    chosen = [place for place in places if name is None or words_of(place.name) == words_of(name)]
    if len(chosen) != 1:
        names = ", ".join(place.name for place in places)
        raise ClaraError(f"{what}{' ' if what else ''}Name a property with --property: {names}.")
    return chosen[0]


def property_called(places: Sequence[Property], text: str) -> Property | None:
    """AppFolio writes a property as "Name - Address", sometimes after a code, or as its address alone."""
    parts = [words_of(part) for part in text.replace("–", "-").split(" - ")]
    runs = [[word for part in parts[a:b] for word in part] for b in range(len(parts) + 1) for a in range(b)]
    if named := [place for place in places if words_of(place.name) in runs]:
        return max(named, key=lambda place: len(place.name))
    streets = [(place, words_of(place.address.split(",")[0])) for place in places]
    there = [place for place, street in streets if len(street) > 1 and parts[-1][: len(street)] == street]
    return there[0] if len(there) == 1 else None
