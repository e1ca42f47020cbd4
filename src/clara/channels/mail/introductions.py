"""Recognise the lines with which a mail program introduces an earlier message."""

import re
from collections.abc import Sequence

import quotequail

_LONGEST = 400
_MARK = re.compile(r"\s*[>|]")

_ADDRESS = re.compile(r"\w@\w")
_BRACKETED = re.compile(r"[<\[(] ?(?:mailto:)?[^\s<>@]+@[^\s<>]+ ?[>\])]")
_ENDS_WITH_ADDRESS = re.compile(r"(?<![^\s<])[^\s<@]+@[^\s>]+(?: ?>)? ?[:：]?$")
_TIME = re.compile(r"(?<!\d)\d{1,2}[:.h]\d\d(?!\d)")
_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d{1,2}[./-]\d{1,2}[./-]\d\d)(?!\d)")
_DAY = re.compile(rf"{_DATE.pattern}|\b\w{{3,9}}\.?, (?:\w{{3,9}} )?\d")
_WROTE = (
    r"(?:\b(?:wrote|writes|escribi[óo]|escreveu|va escriure|a écrit|ha scritto|schrieb|geschrieben|schreef"
    r"|geschreven|skrev|kirjoitti|napisał\w?|pisze|napsal\w?|napísal\w?|a scris|írta|yazdı|έγραψε"
    r"|написа[лв]\w?|пишет|пише|đã viết|menulis|כתב|كتب)\b|写道|寫道|작성|書きました|のメッセージ|のメール)"
)
_ENDS_WITH_WROTE = re.compile(rf"{_WROTE}(?:\(\w+\))?[\s:：*_-]*$", re.IGNORECASE)
_HAS_WROTE = re.compile(rf"{_WROTE}|^(?:Quoting|Citando|Zitat von)\b", re.IGNORECASE)
_OPENER = re.compile(
    r"[-*_\s]*(?:(?:On|At|El|Em|No dia|Le|Il|Am|Op|Den|På|W dniu|Dnia|Dne|Vào|Pada|Στις|In a message)\b"
    r"|[在于]|\d{1,4}[./年년-] ?\d|\w{2,9}\.?,? \d{1,2}\.? \w{3,10}\.?,? \d{4})"
)
_TITLES = (
    r"(?:original|forwarded|reply|previous|replied) (?:message|e-?mail|appointment)"
    r"|forwarded (?:message )?(?:by|from) .*"
    r"|original|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada|reencaminhada)"
    r"|(?:message|e-?mail|courriel) (?:d['’]origine|original|transféré)|messaggio (?:originale|inoltrato)"
    r"|(?:ursprüngliche|weitergeleitete|original)[ -]?(?:nachricht|e-mail|daten)"
    r"|(?:oorspronkelijk|origineel|doorgestuurd) bericht"
    r"|(?:ursprungligt|vidarebefordrat) meddelande"
    r"|(?:oprindelig|opprinnelig|videresendt) (?:meddelelse|melding)"
    r"|(?:alkuperäinen|välitetty) viesti|wiadomość oryginalna|oryginalna wiadomość|původní (?:zpráva|e-mail)"
    r"|(?:исходное|пересылаемое|пересланное) сообщение"
    r"|(?:原始|转发的?|回复的原)[邮郵]件|元のメッセージ|원본 (?:메시지|메일)"
)
_SEPARATOR = re.compile(
    rf"[-_=—‐*]{{2,}} ?(?:{_TITLES}) ?[-_=—‐*]*|(?:begin )?(?:{_TITLES}) ?:|original message"
    r"|\W{2,}[\w ]{0,30}(?:reply|write|respond) above this line\W*",
    re.IGNORECASE,
)
_FIELDS = {
    "from": "from|de|von|van|da|från|fra|od|от|от кого|від"
    "|lähettäjä|feladó|kimden|de la|từ|发件人|寄件者|差出人|보낸 ?사람",
    "sent": "sent|enviado|enviado el|enviada|enviada em|envoyé"
    "|gesendet|verzonden|inviato|skickat|sendt|wysłano"
    "|odesláno|отправлено|lähetetty|elküldve|gönderildi|发送时间|送信日時|보낸 날짜",
    "date": "date|fecha|data|datum|dato|дата|tarih|päivämäärä|日期|时间|日時|날짜",
    "to": "to|para|à|a|pour|an|aan|till|til|do|komu|кому"
    "|vastaanottaja|címzett|kime|收件人|收件者|宛先|받는 ?사람"
    "|cc|bcc|cco|kopie|kopia|копия|抄送|reply[- ]to|responder a|répondre à|antwort an|sent by|importance",
    "subject": "subject|asunto|assunto|objet|sujet|betreff"
    "|onderwerp|oggetto|ämne|emne|temat|předmět|тема|aihe"
    "|tárgy|konu|主题|主旨|件名|제목",
}
_FIELD = re.compile(
    r"[\s*]*(?:" + "|".join(f"(?P<{field}_>{names})" for field, names in _FIELDS.items()) + r")[\s*]*[:：]",
    re.IGNORECASE,
)
_ANY_FIELD = re.compile(r"[\s*]*[^\W\d][\w -]{0,24}[\s*]*[:：]")
_SUBJECT_FOLLOWS = re.compile(rf"(?:{_FIELDS['subject']}) ?:", re.IGNORECASE)
# Some programs make their plain text by dropping the tags, so the history starts in mid-line.
_RUN_IN = re.compile(
    rf"(?<!-)-{{3,20}} ?(?i:{_TITLES.replace('.*', '.{1,80}?')}) ?-{{3,20}}"
    r"|(?<![A-Z])(?:On|El|Le|Am|Em) (?:\w{3,9}\.?,? ){0,2}\d(?=.{0,60}\d:\d\d|.{0,100}@)"
    rf"(?:(?!\b(?:On|El|Le|Am|Em) ).){{5,160}}?{_WROTE} ?:"
)


def unrun(line: str) -> list[str]:
    """The line, split so that an introduction in the middle of it stands alone."""
    if _MARK.match(line) or not (found := _RUN_IN.search(line)):
        return [line]
    pieces = (line[: found.start()], found[0], line[found.end() :])
    return [piece for piece in pieces if piece.strip(" -*_")]


def is_separator(line: str) -> bool:
    """Such as "-----Original Message-----"."""
    line = line.strip()
    if len(line) > _LONGEST or not line.endswith((*"-_=—‐*:#", "essage")):
        return False
    if _SEPARATOR.fullmatch(line):
        return True
    found = quotequail.unwrap(f"{line}\ntext") if line.strip("_") else None
    return bool(found and found["type"] == "forward")


def header_block(lines: Sequence[str], start: int) -> int:
    """How many lines from `start` are a copied From, Sent, To and Subject block, or 0."""
    if not _ANY_FIELD.match(first := lines[start][:_LONGEST]):
        return 0
    fields: dict[str, str] = {}
    labelled = []
    end = start
    for at in range(start, min(start + 24, len(lines))):
        line = lines[at][:_LONGEST]
        if field := _FIELD.match(line):
            name = str(field.lastgroup)
            if name in fields and name != "to_":
                break
            fields[name] = line
            end = at + 1
        elif at == start or (at - end > 2) or (not line.strip() and "from_" not in fields):
            break
    for line in lines[start : start + 6]:
        if not _ANY_FIELD.match(line):
            break
        labelled.append(line[:_LONGEST])
    if "from_" in fields:
        has_address = _ADDRESS.search(" ".join(fields.values()))
        if "subject_" in fields or "sent_" in fields or _is_stamp(fields.get("date_", "")):
            return end - start
        if has_address and (len(fields) > 1 or _SUBJECT_FOLLOWS.search(fields["from_"])):
            return end - start
    # In any other language: labelled lines that open with a sender and include a time stamp.
    if len(labelled) >= 4 and _BRACKETED.search(first) and any(map(_is_stamp, labelled)):
        return len(labelled)
    return 0


def attribution(lines: Sequence[str], start: int) -> int:
    """How many lines from `start` say "On some day, someone wrote:", or 0."""
    text = lines[start].strip()
    # A wrapped one is joined only when it starts like one, or an answer just above would go with it.
    begun = _OPENER.match(text) or (_HAS_WROTE.search(text) and _BRACKETED.search(text))
    opens = begun and _DAY.search(text) and not re.search(r"(?<![ .][mM])[.!?]$", text)
    for end in range(start + 1, min(start + 8, len(lines)) + 1):
        if len(text) > _LONGEST:
            break
        following = next((line.strip() for line in lines[end : end + 4] if line.strip()), "")
        in_address = text.count("<") > text.count(">")
        only_verb = len(following) < 20 and _HAS_WROTE.match(following.lstrip("> "))
        if not in_address and not only_verb and _attributes(text, bool(_MARK.match(following))):
            return end - start
        if end == len(lines):
            break
        line = lines[end].strip()
        continues = in_address or only_verb or (following.startswith("<") and len(following) < 2)
        wraps = opens and line and end - start < 3 and not _MARK.match(line)
        if not continues and (
            not wraps or (_DATE.search(line) and (_OPENER.match(line) or _DATE.search(text)))
        ):
            break
        text = f"{text} {line}".strip()
    return 0


def _attributes(text: str, quote_follows: bool) -> bool:
    colon = text.rstrip("*_ ").endswith((":", "："))
    dated, addressed = _DATE.search(text), _ADDRESS.search(text)
    ruled = text.startswith("--") and text.endswith("--")
    if _ENDS_WITH_WROTE.search(text):
        return bool(
            ruled or _is_stamp(text) or ((colon or quote_follows) and (dated or addressed or quote_follows))
        )
    if colon and _HAS_WROTE.search(text):
        return bool(quote_follows or _is_stamp(text) or _BRACKETED.search(text))
    if colon and quote_follows:
        return bool(_is_stamp(text) or _BRACKETED.search(text) or (dated and addressed))
    if colon and _is_stamp(text) and _BRACKETED.search(text):
        return True
    # Without a verb it is a date and then a sender, with no room for a sentence between them.
    if dated and dated.start() < 30 and (sender := _ENDS_WITH_ADDRESS.search(text)):
        between = re.findall(r"[^\W\d]+", text[dated.end() : sender.start()])
        bare = text[0].isdigit() and "," not in text and len(between) <= 4
        return bool(quote_follows or (colon and _is_stamp(text)) or (bare and sender[0].endswith(">")))
    return False


def _is_stamp(text: str) -> bool:
    return bool(_DATE.search(text) and _TIME.search(_DATE.sub("", text)))
