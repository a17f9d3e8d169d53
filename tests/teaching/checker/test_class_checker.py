import pytest

from helpers.teaching.checker import execution
from helpers.teaching.checker.class_checker import ClassExercise, Stage


class Scaler:
    def __init__(self, factor: float = 2) -> None:
        self.factor = factor

    def transform(self, x: float) -> float:
        return self.factor * x


exercise = ClassExercise(
    solution=Scaler,
    forbidden=["Fraction"],
    stages=[
        Stage("settings", "store `factor`.", lambda cls: {"`factor`": cls(3).factor}),
        Stage("transform", "multiply.", lambda cls: {"the product": cls(3).transform(5)}),
    ],
)


@exercise.mistake("Multiply, and do not add.")
class add_factor(Scaler):
    def transform(self, x):
        return self.factor + x


@pytest.mark.parametrize(
    ("old_text", "new_text", "mistake", "text"),
    [
        ("", "", "", "All 2 stages pass."),
        (" * ", " + ", "add factor", "Passed: settings.\nStage 2 of 2"),
        (" * ", " - ", "wrong in transform", "expected: 15\nyours:    -2"),
        ("__init__", "_init_", "no constructor", "two underscores"),
        ("self.factor = ", "factor = ", "missing attribute", "`factor`"),
        ("(self, x)", "(x)", "too many arguments", "`self` first"),
        ("return self.factor * x", "while True: pass", "timeout", "still running"),
        (
            "class Scaler",
            "import fractions\nclass Scaler(fractions.Fraction)",
            "forbidden function",
            "",
        ),
    ],
)
def test_class_is_diagnosed(run_cells, monkeypatch, old_text, new_text, mistake, text):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.2)
    result = exercise.check(run_cells(exercise.source.replace(old_text, new_text))["Scaler"])
    assert result.mistake == mistake and text in result.message


def test_empty_class_is_not_attempted(run_cells):
    assert exercise.check(run_cells("class Scaler: ...")["Scaler"]).status == "not attempted"
