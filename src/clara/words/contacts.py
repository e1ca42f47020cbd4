"""Phone numbers, email addresses and names."""

import re
import unicodedata

import phonenumbers

_EMAIL = re.compile(r"[^\s@<>,;\"()]+@[^\s@<>,;\"()]+\.[^\s@<>,;\"()]+")


def phone_number(text: str) -> str:
    """The number in E.164. Raises ValueError if it is not one."""
    try:
        number = phonenumbers.parse(text, "US")
    except phonenumbers.NumberParseException:
        number = None
    possible = phonenumbers.ValidationResult.IS_POSSIBLE
    if number is None or phonenumbers.is_possible_number_with_reason(number) != possible:
        raise ValueError(f"{text!r} is not a phone number with an area code")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def shown_phone(number: str) -> str:
    return f"({number[2:5]}) {number[5:8]}-{number[8:]}" if re.fullmatch(r"\+1\d{10}", number) else number


def email_address(text: str) -> str:
    """The address in lower case. Raises ValueError if it is not one."""
    if not _EMAIL.fullmatch(text.strip()):
        raise ValueError(f"{text!r} is not an email address")
    return text.strip().lower()


def first_name(name: str) -> str:
    return name.split()[0] if name.strip() else ""


def words_of(text: str) -> list[str]:
    """The words and numbers in lower case, without accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def mentions(text: str, name: str) -> bool:
    """The text holds the name as whole words, whatever the case or accents."""
    wanted = " ".join(words_of(name))
    return bool(wanted) and f" {wanted} " in f" {' '.join(words_of(text))} "
