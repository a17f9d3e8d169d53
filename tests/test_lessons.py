"""Checks that nbval does not cover: sliders, exercise cells, links and quoted numbers."""

import bisect
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from helpers.exercises import get_lesson
from helpers.teaching.checker.task_checker import run_analysis
from helpers.teaching.explorer import Explorer
from helpers.teaching.explorer_html import WIDGET_MIME_TYPE
from pca_lda_course import notebooks
from pca_lda_course.course import get_lesson_names

NOTEBOOK_DIRECTORY = Path(__file__).parents[1] / "notebooks"
LESSON_PATHS = [NOTEBOOK_DIRECTORY / f"{name}.ipynb" for name in get_lesson_names()]
REFERENCE_PATTERN = r"(?i)(sections?|table|scikit-learn|python|cc by) \d+\.\d+( and \d+\.\d+)?"
DECIMAL_PATTERN = re.compile(r"(?<![\w.])\d+\.\d+")


@pytest.fixture(scope="module", params=LESSON_PATHS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def cells(path):
    return nbformat.read(path, as_version=4).cells


@pytest.fixture(scope="module")
def variables(path, run_lesson, small_forests):
    """The lesson's variables after Run All, which is when most sliders get moved."""
    with run_lesson(path) as namespace:
        yield namespace


def filter_by_type(cells, cell_type):
    return [cell for cell in cells if cell.cell_type == cell_type]


def filter_by_tag(cells, tag):
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def get_outputs(cells):
    return [output for cell in filter_by_type(cells, "code") for output in cell.outputs]


def test_sliders_change_and_restore_their_frames(cells, variables):
    explorers = [value for value in variables.values() if isinstance(value, Explorer)]
    assert len(explorers) == len(filter_by_tag(cells, "explorer"))
    for explorer in explorers:
        initial_frame = explorer.frame_html
        for name, control in explorer.controls.items():
            initial_index, frames = control.index, set()
            for index in (0, len(control.options) - 1, initial_index):
                control.index = index
                frames.add(explorer.frame_html)
            assert len(frames) > 1, f"{name} changes nothing"
            is_restored = explorer.frame_html == initial_frame
            assert is_restored, f"{name}'s explorer uses a variable that a later cell changes"


def test_stubs_are_present_and_not_attempted(path, cells, variables):
    exercises = get_lesson(path).exercises
    checked_names = [
        re.search(r"check\((\w+)\)$", cell.source)[1] for cell in filter_by_tag(cells, "exercise")
    ]
    assert sorted(checked_names) == sorted(exercises)
    for name, exercise in exercises.items():
        stub_cell = next(
            cell for cell in filter_by_tag(cells, "exercise") if f"check({name})" in cell.source
        )
        exec(stub_cell.source, namespace := dict(variables))
        assert exercise.check(namespace[name]).status == "not attempted"


def test_solutions_require_only_lesson_imports(path, cells):
    lesson, namespace = get_lesson(path), {}
    exec(filter_by_type(cells, "code")[0].source, namespace)
    for name, exercise in lesson.exercises.items():
        exec(exercise.source, namespace)
        assert exercise.check(namespace[name]).status == "passed"


def test_demonstration_cells_run_with_solutions(path, cells, variables, capsys):
    namespace = dict(variables)
    for exercise in get_lesson(path).exercises.values():
        exec(exercise.source, namespace)
    capsys.readouterr()
    for cell in filter_by_tag(cells, "yours"):
        exec(cell.source, namespace)
    assert "passes its check" not in capsys.readouterr().out


def test_exercises_have_small_examples(path):
    for name, exercise in get_lesson(path).exercises.items():
        assert exercise.example, name
        assert sum(np.size(argument) for argument in exercise.example()) <= 60, name
        assert exercise(*exercise.example()) is not None


def test_task_solutions_pass_and_mistakes_are_identified(path, cells):
    lesson = get_lesson(path)
    referenced_names = [
        re.search(r'conclude\(\s*"(\w+)"', cell.source)[1] for cell in filter_by_tag(cells, "task")
    ]
    assert sorted(referenced_names) == sorted(lesson.tasks)
    assert lesson.tasks or path.stem < "02" or lesson.exercises and path.parent.name == "projects"
    for name, task in lesson.tasks.items():
        exec(filter_by_type(cells, "code")[0].source + "\n" + task.source, {})
        plt.close("all")
        assert lesson.verdicts[name].status == "passed"
        assert len(task.mistakes) >= 2
        for mistake in task.mistakes:
            result = task.check(run_analysis(task.solution) | run_analysis(mistake.example))
            assert (result.status, result.mistake) == ("wrong", mistake.name)


def test_notebook_is_stamped_as_published(path):
    notebook = nbformat.read(path, as_version=4)
    assert notebooks.is_published(notebook), "run `pca-lda-course refresh`"
    assert not any(map(notebooks.is_attempted, notebook.cells))


def test_learner_cells_allow_exceptions(cells):
    for cell in (
        filter_by_tag(cells, "exercise")
        + filter_by_tag(cells, "task")
        + filter_by_tag(cells, "yours")
    ):
        assert "raises-exception" in cell.metadata.tags


def test_quizzes_appear_once_with_one_correct_option(path, cells):
    quizzes = get_lesson(path).quizzes
    referenced_names = [
        re.search(r'quiz\("(.*)"\)$', cell.source)[1] for cell in filter_by_tag(cells, "quiz")
    ]
    assert sorted(referenced_names) == sorted(quizzes)
    assert all(sum(option.is_correct for option in options) == 1 for _, options in quizzes.values())


def test_saved_outputs_are_complete_and_clean(cells):
    code_cells = filter_by_type(cells, "code")
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    assert not [cell for cell in code_cells if "nbval" in f"{cell.source} {cell.metadata}".lower()]
    for output in get_outputs(cells):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert WIDGET_MIME_TYPE not in output.get("data", {})


def test_figures_have_alt_text(cells):
    for output in get_outputs(
        [cell for cell in cells if not filter_by_tag([cell], "library-only")]
    ):
        if any(mime_type.startswith("image/") for mime_type in output.get("data", {})):
            assert re.search(r'alt="[^"]{20}', output.data.get("text/html", ""))


def test_links_resolve(path, cells):
    markdown = "\n".join(cell.source for cell in filter_by_type(cells, "markdown"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", markdown)
    assert targets
    assert [target for target in targets if not (path.parent / target).exists()] == []


def find_unsupported_decimals(cells):
    """Decimals in the prose that no nearby cell holds or prints, and that were not quoted before.

    Nearby means the three code cells above and the one below. A number may be rounded, and one
    that is followed by % may be a proportion.
    """
    code_indices = [
        i
        for i, cell in enumerate(cells)
        if cell.cell_type == "code" and not filter_by_tag([cell], "quiz")
    ]
    verified_numbers, unsupported_decimals = set(), []
    for cell_index, cell in enumerate(cells):
        if cell.cell_type != "markdown" or filter_by_tag([cell], "problem"):
            continue
        position = bisect.bisect(code_indices, cell_index)
        nearby_cells = [cells[i] for i in code_indices[max(position - 3, 0) : position + 1]]
        texts = [cell.source for cell in nearby_cells]
        texts += [
            output.get("text") or output.data.get("text/plain", "")
            for output in get_outputs(nearby_cells)
        ]
        computed_values = np.array(
            [float(match) for text in texts for match in DECIMAL_PATTERN.findall(text)] + [0]
        )
        markdown = re.sub(REFERENCE_PATTERN, "", cell.source)
        for number, percent_sign in re.findall(f"({DECIMAL_PATTERN.pattern})(\\\\?%)?", markdown):
            values = (
                np.r_[computed_values, 100 * computed_values] if percent_sign else computed_values
            )
            if np.abs(values - float(number)).min() <= 0.51 * 10.0 ** -len(number.split(".")[1]):
                verified_numbers.add(number)
            elif number not in verified_numbers:
                unsupported_decimals.append((cell_index, number))
    return unsupported_decimals


def test_quoted_decimals_are_computed_nearby(cells):
    assert find_unsupported_decimals(cells) == []


def test_decimal_check_detects_most_injected_values(cells):
    arbitrary_decimals = " ".join(f"0.{percentage:02}" for percentage in range(1, 100))
    detected_counts = []
    for cell_index in range(0, len(cells), 5):
        mutated_cells = [*cells[:cell_index], nbformat.v4.new_markdown_cell(arbitrary_decimals)]
        mutated_cells += cells[cell_index : cell_index + 3]
        detected_counts.append(
            sum(index == cell_index for index, _ in find_unsupported_decimals(mutated_cells))
        )
    assert np.median(detected_counts) >= 75
