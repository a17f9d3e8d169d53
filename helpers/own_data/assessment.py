"""State the conclusions of an evaluation in words, unless they depend on an open question."""

from functools import cached_property
from typing import Any

from helpers.own_data.evaluation import Evaluation
from helpers.own_data.inference import SIGNIFICANCE_LEVEL, run_runs_test
from helpers.own_data.model_selection import Model
from helpers.own_data.preparation import Prepared, prepare
from helpers.own_data.questions import Answer
from helpers.own_data.text import format_count, format_items, format_p_value

MIN_UNIT_COUNT = 10  # Fewer sampling units leave a permutation test little power.


class Verdict(Evaluation):
    """The result of `assess`. `question` is the open question on which it depends, or None."""

    def __init__(self, data: Prepared, model: Model | None, cv: Any) -> None:
        super().__init__(data, model, cv)
        self._model, self._cv = model, cv
        decisive_questions = (
            question for question in data.questions if any(map(self._is_decisive, question.answers))
        )
        self.question = self.design.question or next(decisive_questions, None)

    @property
    def found(self) -> bool | None:
        """Whether the score is significantly above chance, or None while a question is open."""
        return None if self.question else self._is_above_chance

    @property
    def classes_differ(self) -> bool | None:
        """Whether the class means differ significantly, or None while a question is open."""
        return None if self.question else self._means_differ

    @property
    def model_note(self) -> str:
        """Why the default classifier is not plain LDA, in words."""
        if self.held_out.model != self._candidates[0]:
            return "Plain LDA could not be fitted: the within-class covariance is singular."
        template = "Shrinkage was needed, with {:,} rows for {:,} predictors."
        return template.format(*self.data.features.shape) if len(self._candidates) == 2 else ""

    @cached_property
    def sentence(self) -> str:
        """The findings in words, one paragraph per line."""
        if self.question:
            lines = [f"Undecided until you answer one question. {self.question.text}"]
            lines += map(self._describe_answer, self.question.answers)
            action = self.question.default_action
            lines.append(f"Until then, {action}, and every result is provisional.")
            return "\n".join(lines + self.data.warnings)
        lines = [*self._describe_tests(), self._describe_assumptions()]
        if (self.models["lower"] > 0).any():
            lines.append(self.sentence_on_models)
        for question in self.data.questions:
            lines.append(f"{question} The conclusions are the same either way.")
        return "\n".join(lines + self.data.warnings)

    @property
    def sentence_on_models(self) -> str:
        """Whether another classifier is clearly better, in words."""
        better_models = self.models[self.models["lower"] > 0].nlargest(1, "difference")
        if better_models.empty:
            text = f"In paired comparisons, no classifier is clearly better than {self.model}."
            if self.not_fitted:
                text += f" Not fitted, for a singular covariance: {', '.join(self.not_fitted)}."
            return text
        name, score, difference, lower, upper = next(better_models.itertuples())
        return (
            f"In paired comparisons, {name} is clearly better than {self.model}: {score:.2f}, a "
            f"gain of {difference:.2f} (95% CI {lower:.2f} to {upper:.2f}). To assess it, set "
            f"MODEL = {name!r}, and report that it was chosen after this comparison."
        )

    @property
    def sentence_on_columns(self) -> str:
        """Which variables the classifier relies on, in words."""
        if not self.found:
            reason = "prediction was not shown to be better than chance"
            reason = "a question is open" if self.question else reason
            return f"No variable is named as important, because {reason}."
        directions = self.columns.loc[self.columns["lower"] > 0, "direction"]
        if directions.empty:
            count_text = format_count(self.importance.count(), "variable")
            return f"Of the {count_text} tested, none has a significant permutation importance."
        entries = [f"{name!r} ({direction})" for name, direction in directions.head(5).items()]
        entry_list = "; ".join(entries)
        entry_list += f"; and {len(directions) - 5} more" if len(directions) > 5 else ""
        return f"Significantly important to {self.model}, the most important first: {entry_list}."

    def _evaluate_answer(self, answer: Answer) -> Evaluation:
        prepared = prepare(self.data.table, **self.data.settings | answer.settings)
        return Evaluation(prepared, self._model, self._cv)

    def _is_decisive(self, answer: Answer) -> bool:
        """Return whether `answer` reverses a conclusion, or shows the score to be optimistic."""
        try:
            alternative = self._evaluate_answer(answer)
        except ValueError:
            return True
        return (
            alternative._is_above_chance != self._is_above_chance
            or alternative._means_differ != self._means_differ
            or alternative.score < self.interval[0]
        )

    def _describe_answer(self, answer: Answer) -> str:
        try:
            result = self._evaluate_answer(answer)
        except ValueError as error:
            return f"{answer} The analysis would stop: {error}"
        if result.design.is_confounded:
            outcome = "Class would be confounded with time, so no difference could be tested."
            return f"{answer} {outcome}"
        return (
            f"{answer} That gives a balanced accuracy of {result.score:.2f} (chance "
            f"{result.baseline:.2f}, {format_p_value(result.p_value)}), and "
            f"{format_p_value(result.wilks.p_value)} for a difference between the class means."
        )

    def _describe_tests(self) -> list[str]:
        label, category_names = self.classes.name, self.data.categories.columns
        score_text = (
            f"balanced accuracy {self.score:.2f} (95% CI {self.interval[0]:.2f} to "
            f"{self.interval[1]:.2f}; chance {self.baseline:.2f}"
        )
        if self.design.is_confounded:
            return [
                f"Whether the classes of {label!r} differ cannot be tested, because class is "
                "confounded with time: drift alone would separate classes that each occupy one "
                f"period. As a description only, {self.model} has {score_text})."
            ]
        means_text = (
            f"The class means of {label!r} {'differ' if self.classes_differ else 'do not differ'} "
            f"significantly ({self.wilks.description})."
        )
        if len(category_names) and self.data.X.shape[1]:
            means_text += (
                f" The test includes the categorical {format_items(category_names, 5)}, which can "
                "account for a difference. To test the measurements alone, name those in IGNORE."
            )
        test_text = (
            f"Prediction by {self.model} is {'' if self.found else 'not '}significantly better "
            f"than chance: {score_text}; permutation {format_p_value(self.p_value)}). "
            f"{self.model_note}"
        ).strip()
        if self.found != (self.interval[0] > self.baseline):
            test_text += " The interval is approximate; where the two disagree, the test decides."
        return [means_text, test_text]

    def _describe_assumptions(self) -> str:
        design, text = self.design, self.design.description
        if design.is_independent and self.data.settings["groups"] is None:
            text += " If several rows come from one subject, set GROUPS."
        if design.order is None and run_runs_test(design.y) < SIGNIFICANCE_LEVEL:
            text += (
                " The file's rows come in runs of one class, so the result assumes no drift in the "
                "measurements from the first row to the last."
            )
        if not self.found and (unit_count := design.get_units()[0].max() + 1) < MIN_UNIT_COUNT:
            text += f" With only {unit_count} units, even a large difference can be missed."
        return text


def assess(data: Prepared, model: Model | None = None, cv: Any = None) -> Verdict:
    """Test whether the class means differ, and estimate how well one classifier predicts them.

    model: by default LDA with equal priors, with shrinkage only where it needs it. Otherwise "LDA",
        "shrinkage LDA", "logistic regression", "QDA", "regularised QDA", "random forest", or a
        classifier with `predict_proba`, which receives imputed and standardised columns.
    cv: a number of folds (5 by default), "leave-one-out", a splitter or a list of splits.
    """
    return Verdict(data, model, cv)
