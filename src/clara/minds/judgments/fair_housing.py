"""Does a staff answer exclude or steer by a protected class?"""

from typing import Literal

from clara.facts import Value


class Screening(Value):
    concern: Literal["none", "protected_class", "source_of_income"]
    why: str = ""
