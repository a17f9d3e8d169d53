"""Programs that follow the user docs of version 2 (4e7c5c7) keep working.

The names of exercises, tasks and quizzes are tested by running tests/saved_lessons.
"""

import inspect
import pkgutil
from annotationlib import Format
from pathlib import Path

import pandas as pd
import pytest

from helpers import LDA, PCA, QDA, datasets
from pca_lda_course import cli

TEST_DIRECTORY = Path(__file__).parent
SCRIPT_DIRECTORY = TEST_DIRECTORY / "saved_lessons/version_2/scripts"
DECLARATIONS = [
    line
    for line in (TEST_DIRECTORY / "fixed_names.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]


def assert_accepts_parameters(function, declared_parameters):
    """Required parameters keep their position. Optional ones keep their name and position."""
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters = [
        parameter for parameter in signature.parameters.values() if parameter.name != "self"
    ]
    signature = signature.replace(parameters=parameters)
    required_names, keywords, is_positional = [], {}, True
    for index, declaration in enumerate(declared_parameters):
        name = declaration.removesuffix("=")
        if declaration.startswith("**"):
            assert parameters[-1].kind is inspect.Parameter.VAR_KEYWORD
        elif declaration.startswith("*"):
            is_positional = False
        elif not is_positional:
            keywords[declaration] = name
        elif declaration.endswith("="):
            assert parameters[index].name == name
            assert parameters[index].kind is inspect.Parameter.POSITIONAL_OR_KEYWORD
        else:
            required_names.append(name)
    signature.bind(*required_names, **dict.fromkeys(keywords.values()))
    signature.bind(*required_names, **{name: None for key, name in keywords.items() if key == name})


def run_script(name):
    variables = {}
    exec((SCRIPT_DIRECTORY / f"{name}.py").read_text("utf-8"), variables)
    return variables


@pytest.mark.parametrize("declaration", DECLARATIONS)
def test_name_resolves_with_documented_parameters(declaration):
    name, _, parameters = declaration.partition("(")
    value = pkgutil.resolve_name(name)
    if parameters:
        assert_accepts_parameters(value, parameters.removesuffix(")").replace(",", "").split())


@pytest.mark.parametrize(
    ("estimator", "attributes"),
    [
        (PCA(), "components_ explained_variance_ explained_variance_ratio_ mean_ n_components_"),
        (LDA(), "scalings_ explained_variance_ratio_ means_ classes_ priors_"),
        (QDA(), "means_ classes_ priors_"),
    ],
    ids=["PCA", "LDA", "QDA"],
)
def test_fit_sets_documented_attributes(estimator, attributes):
    estimator.fit(*datasets.iris())
    assert [name for name in attributes.split() if not hasattr(estimator, name)] == []


@pytest.mark.parametrize("subcommand", ["fresh", "mark", "refresh"])
def test_subcommand_has_help(subcommand, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([subcommand, "--help"])
    assert f"pca-lda-course {subcommand}" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["cheat-sheet", "glossary", "reading-tables", "your-own-data"])
def test_page_linked_from_saved_lessons_exists(page):
    assert (TEST_DIRECTORY.parent / "docs" / f"{page}.md").is_file()


def test_readme_script_runs(capsys):
    run_script("readme")
    assert "QDA" in capsys.readouterr().out


def test_reading_tables_script_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = pd.DataFrame({"plot": ["a", "b", "c"], "yield": [1.5, 2.5, 3.5]})
    expected.to_excel("survey.xlsx", index=False)
    pd.testing.assert_frame_equal(run_script("reading_tables")["table"], expected)


def test_your_own_data_script_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = datasets.iris()
    X.assign(diagnosis=y).sample(frac=1, random_state=0).to_csv("mine.csv", index=False)
    X.head().to_csv("new.csv", index=False)
    assessment = run_script("your_own_data")["verdict"]
    assert assessment.found and assessment.p_value <= 0.05
    assert assessment.score > assessment.baseline
    assert set(assessment.importance.index) == set(X.columns)
    assert (tmp_path / "results/mine/report.html").is_file()
    assert len(pd.read_csv("results/mine/predictions.csv")) == 5
