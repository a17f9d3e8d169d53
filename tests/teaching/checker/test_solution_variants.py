import numpy as np
import pytest

from helpers.teaching.checker import solution_variants
from helpers.teaching.checker.solution_variants import iter_variants


@pytest.mark.parametrize(
    "source",
    [
        "def solve(X): X.tofile('x.bin'); return X + 1",
        "def solve(X): open('x.txt', 'w'); return X + 1",
        "def solve(X): return X + np.random.normal()",
        "def solve(X):\n  import os\n  return X + 1",
        "def solve(X):\n  while X > 1: X = X / 2\n  return X",
        "def solve(X): return X and solve(X - 1)",
        "def halve(X):\n  while X > 1: X = X / 2\ndef solve(X): return halve(X + 1)",
        "log = []\ndef solve(X): log.append(X); return X + 1",
    ],
)
def test_unsafe_solution_has_no_variants(run_cells, source):
    assert list(iter_variants(run_cells(source)["solve"])) == []


def test_variant_count_is_bounded(run_cells, monkeypatch):
    monkeypatch.setattr(solution_variants, "MAX_VARIANT_COUNT", 3)
    assert len(list(iter_variants(run_cells("def solve(a, b): return a * b - a")["solve"]))) == 3


def test_repeated_mistake_is_one_variant(run_cells):
    solve = run_cells("def solve(X): return X.sum(axis=0) * (X + 1).sum(axis=0)")["solve"]
    results = [
        variant.function(np.eye(2)).tolist()
        for variant in iter_variants(solve)
        if variant.diagnosis.name == "missing axis"
    ]
    assert results == [[6, 6], [6, 6], 12]


def test_invalid_change_is_skipped(run_cells):
    solve = run_cells("def solve(): return np.outer(*[1, 2])")["solve"]
    assert [variant.diagnosis.name for variant in iter_variants(solve)] == ["dot for outer"]


def test_column_slice_has_a_row_variant(run_cells):
    solve = run_cells("def solve(): return np.eye(3)[:, :1]")["solve"]
    assert get_variant_results(solve, "rows for columns") == [[[1, 0, 0]]]


def get_variant_results(solution, name, *arguments):
    return [
        np.asarray(variant.function(*arguments)).tolist()
        for variant in iter_variants(solution)
        if variant.diagnosis.name == name
    ]


def test_variable_is_changed_at_each_single_use(run_cells):
    solve = run_cells("def solve(x):\n  root = np.sqrt(x)\n  return root, root")["solve"]
    assert get_variant_results(solve, "missing sqrt", 4) == [[4, 4], [4, 2], [2, 4]]


@pytest.mark.parametrize("update", ["root = root + 1", "root[0] = 3"])
def test_updated_variable_is_not_inlined(run_cells, update):
    source = f"def solve(x):\n  root = np.sqrt(x)\n  {update}\n  return root, root"
    assert len(get_variant_results(run_cells(source)["solve"], "missing sqrt", [4, 4])) == 1


def test_placeholder_matches_the_same_expression_each_time(run_cells):
    solve = run_cells("def solve(A, B): return A.T @ A + A.T @ B")["solve"]
    arguments = np.ones((3, 1)), np.ones((3, 1))
    assert get_variant_results(solve, "covariance for scatter", *arguments) == [[[4.5]], [[7.5]]]


def test_parentheses_are_moved(run_cells):
    solve = run_cells("def solve(x): return 10 - x / 2")["solve"]
    assert 3 in get_variant_results(solve, "wrong parentheses", 4)


def test_only_similar_parameters_are_substituted(run_cells):
    solve = run_cells("def solve(X_train, X_test, limit): return X_test")["solve"]
    assert get_variant_results(solve, "wrong parameter", 1, 2, 3) == [1]
