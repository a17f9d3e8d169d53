"""A doubt that only the user can resolve, with the settings that express each answer."""

from typing import Any, NamedTuple


class Answer(NamedTuple):
    condition: str  # such as "If they do"
    settings: dict[str, Any]  # keyword arguments of `prepare`

    def __str__(self) -> str:
        assignments = [f"{name.upper()} = {value!r}" for name, value in self.settings.items()]
        return f"{self.condition}, set {' and '.join(assignments)}."


class Question(NamedTuple):
    text: str
    answers: list[Answer]
    default_action: str  # what is done until it is answered

    def __str__(self) -> str:
        return " ".join([self.text, *map(str, self.answers), f"Until then, {self.default_action}."])
