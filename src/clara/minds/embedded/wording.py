"""Small repairs of grammar and typing. None of them touches a figure."""

import re
from collections.abc import Mapping

_CONTRACTED = {"s": "you're", "re": "you're", "ll": "you'll", "d": "you'd", "ve": "you've"}
_UNPUNCTUATED = {
    "hes": "you're",
    "shes": "you're",
    "theyre": "you're",
    "theyll": "you'll",
    "theyve": "you've",
}
_OTHER_FORMS = {
    **dict.fromkeys(["hers", "theirs"], "yours"),
    **dict.fromkeys(["himself", "herself", "themselves", "themself"], "yourself"),
    **dict.fromkeys(["ella", "él"], "usted"),
}
_ALREADY_SECOND_PERSON = {"su", "sus", "le", "lo", "la", "les", "se", "usted", "you", "your"}
_IRREGULAR = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_ADVERBS = r"(?:also|just|still|only|already|always|never|then|first|sometimes|either|both|\w+ly)"
_VERB = re.compile(rf"(?:\s+{_ADVERBS}(?<!apply))*\s+([a-z]+(?:['’]t)?)\b", re.IGNORECASE)
_PERFECT = re.compile(r"\s+(?:(?:already|just|never|not)\s+)?(?:got|been|had)\b", re.IGNORECASE)
_OBJECTS = ("him", "her", "them")
_CALM_AS_IT_IS = re.compile(r"\b(?:AC|A/C|ACH|ADA|AM|ESA|EV|HOA|HUD|HVAC|ID|I|PM|RV|SSN|TV|UPS|USPS|[B-Z])\b")
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")


def readdress(text: str, words: Mapping[tuple[int, int], str]) -> str:
    """Turns the words at these places, which mean the customer, into `you` or `your`."""
    for (start, end), form in sorted(words.items(), reverse=True):
        before, word, after = text[:start], text[start:end].lower().replace("’", "'"), text[end:]
        if word in _ALREADY_SECOND_PERSON or (word == "el" and form == "you"):
            continue
        stem, _, ending = word.partition("'")
        if word in _OTHER_FORMS:
            new = _OTHER_FORMS[word]
        elif word == "his" and (form == "you" or not re.match(r"\s*[\w$]", after)):
            new = "yours"
        elif form == "your" or word == "their":
            new = "your"
        elif ending in _CONTRACTED or word in _UNPUNCTUATED:
            perfect = word.endswith("s") and _PERFECT.match(after)
            new = "you've" if perfect else _CONTRACTED.get(ending) or _UNPUNCTUATED[word]
        else:
            new = "you"
            if stem not in (*_OBJECTS, "they"):
                after = _agree(after)
                before = re.sub(r"(?i)^(?:is|was|has|does)(?= $)", lambda verb: _plural(verb.group()), before)
        text = before + (new.capitalize() if text[start].isupper() and _opens(before) else new) + after
    return text


def _opens(before: str) -> bool:
    return not before.strip() or before.rstrip(" ")[-1] in ".!?\n"


def _agree(after: str) -> str:
    verb = _VERB.match(after)
    if not verb:
        return after
    rest = after[verb.end() :]
    # "she signs the form and brings it in": the second verb has the same subject.
    second = re.match(
        r"[^.,;!?\n]*?\b(?:and|or|then) ([a-z]+s)(?= (?:it|a|an|the|in|up|out|us|your?)\b)", rest
    )
    if second and _plural(verb[1]) != verb[1]:
        rest = rest[: second.start(1)] + _plural(second[1]) + rest[second.end(1) :]
    return after[: verb.start(1)] + _plural(verb[1]) + rest


def _plural(verb: str) -> str:
    lower = verb.lower()
    stem, negation = re.findall(r"(.*?)(n['’]?t)?$", lower)[0]
    if stem in _IRREGULAR:
        return _IRREGULAR[stem] + str(negation)
    if re.search(r"..[^aeiou]ies$|^[^aeiou]{2}ies$", lower):
        return lower[:-3] + "y"
    if re.search(r"(?:ss|sh|ch|x|zz)es$", lower):
        return lower[:-2]
    return lower[:-1] if re.search(r"..[^siu]s$", lower) else verb


def tidy(text: str) -> str:
    """One paragraph, with a capital and a full stop, that does not shout."""
    lines = [line for line in text.splitlines() if line.strip()]
    joined, in_list = "", False
    for line in lines:
        bullet = _BULLET.match(line) if len(lines) > 1 else None
        words = _calm(" ".join(line[bullet.end() if bullet else 0 :].split()))
        if joined and joined[-1] not in ".!?:,;":
            wrapped = not bullet and not in_list and words[:1].islower() and len(joined) > 60
            joined += "" if wrapped else ("; " if in_list else ": ").strip() if bullet else "."
        joined = f"{joined} {words}".strip()
        in_list = bool(bullet)
    joined = re.sub(r"[\s,;:–—-]+$", "", re.sub(r"([!?])[!?]+", r"\1", joined))
    joined = re.sub(r"\bi(?=['’](?:ll|m|ve|d)\b| [a-z])", "I", joined)
    joined = re.sub(r"(?:^[¿¡]?|(?<=\w{4}[.!?] )|(?<=\d[.!?] ))[^\W\d]\S*", _capital, joined)
    ends_in_address = re.search(r"\S*(?:://|www\.)\S*$", joined)
    return joined if not joined or ends_in_address or re.search(r"[.!?…][\"')”]?$", joined) else joined + "."


def _capital(match: re.Match[str]) -> str:
    word = match.group()
    if re.search(r"@|://|\w\.\w{2}", word) or word != word.lower():  # An address, or "iPhone".
        return word
    return re.sub(r"\w", lambda letter: letter.group().upper(), word, count=1)


def _calm(line: str) -> str:
    """Lowers a line in capitals, but for initials and for codes that hold a digit."""
    if not line.isupper() or len(re.findall(r"\b[A-Z]{2,}\b", line)) < 2:
        return line

    def lowered(match: re.Match[str]) -> str:
        word = match.group()
        return word if _CALM_AS_IT_IS.fullmatch(word) or re.search(r"\d|://", word) else word.lower()

    return re.sub(r"\S*://\S*|[\w'’]+(?:/\w\b)?", lowered, line)
