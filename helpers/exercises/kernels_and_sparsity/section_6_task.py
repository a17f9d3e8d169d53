"""Lesson 08, section 6: the task on odd and even digits."""

from typing import Any

from helpers._typing import Array
from helpers.exercises.kernels_and_sparsity.registry import lesson


def _load_odd_digits() -> tuple[Array, Any]:
    from helpers import datasets

    pixels, y_digits = datasets.digits()
    return pixels.to_numpy(), y_digits.to_numpy().astype(int) % 2


def _make_model(gamma: float | None) -> Any:
    """Return kernel LDA, or plain LDA if gamma is None."""
    from sklearn.decomposition import KernelPCA
    from sklearn.pipeline import make_pipeline

    from helpers import LDA

    kpca = KernelPCA(n_components=100, kernel="rbf", gamma=gamma) if gamma else "passthrough"
    return make_pipeline(kpca, LDA())


def _compute_accuracy(gamma: float | None, test_slice: slice = slice(500, None)) -> float:
    X, is_odd = _load_odd_digits()
    return _make_model(gamma).fit(X[:500], is_odd[:500]).score(X[test_slice], is_odd[test_slice])


@lesson.task(
    hint="`make_kernel_lda(100, width)` from section 4 builds the model. "
    "`X_digits[:500]` and `is_odd[:500]` are the training set.",
    plan=[
        "For each width, take the mean of `cross_val_score` on the training rows.",
        "Fit the best of the three, and a plain `LDA()`, on all 500 training rows.",
        "Call each one's `.score` on the rows from 500 on.",
    ],
    tolerance={"plain": 0.015, "kernel": 0.012},
    moral="The kernel removes about two thirds of the errors, because each class is five clusters "
    "and not one. A width of 3 is no better than chance: two images are typically some 50 apart, "
    "so nothing is near anything.",
)
def odd_or_even() -> dict[str, Any]:
    from sklearn.decomposition import KernelPCA
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline

    from helpers import LDA, datasets

    X_digits, y_digits = (frame.to_numpy() for frame in datasets.digits())
    is_odd = y_digits.astype(int) % 2
    training_set, test_set = (X_digits[:500], is_odd[:500]), (X_digits[500:], is_odd[500:])
    candidates, cv_scores = {}, {}
    for width in [3, 30, 300]:
        gamma = 1 / (2 * width**2)
        kpca = KernelPCA(n_components=100, kernel="rbf", gamma=gamma, eigen_solver="dense")
        candidates[width] = make_pipeline(kpca, LDA())
        cv_scores[width] = cross_val_score(candidates[width], *training_set, cv=5).mean()
    best_width = max(cv_scores, key=lambda width: cv_scores[width])
    lda_accuracy = LDA().fit(*training_set).score(*test_set)
    kernel_accuracy = candidates[best_width].fit(*training_set).score(*test_set)
    return {"width": best_width, "plain": lda_accuracy, "kernel": kernel_accuracy}


@odd_or_even.mistake("That is plain LDA's accuracy on the training set. Use the test set.")
def score_lda_on_training_set() -> dict[str, Any]:
    return {"plain": _compute_accuracy(None, slice(500))}


@odd_or_even.mistake("That is kernel LDA's accuracy on the training set. Use the test set.")
def score_kernel_on_training_set() -> dict[str, Any]:
    return {"kernel": _compute_accuracy(0.5 / 30**2, slice(500))}


@odd_or_even.mistake(
    "That is the cross-validated accuracy, which chose the width. Report the one on the test rows."
)
def report_cross_validated_score() -> dict[str, Any]:
    from sklearn.model_selection import cross_val_score

    X, is_odd = _load_odd_digits()
    return {"kernel": cross_val_score(_make_model(0.5 / 30**2), X[:500], is_odd[:500], cv=5).mean()}


@odd_or_even.mistake(
    "That is chance, which is what far too narrow a kernel gives. scikit-learn's `gamma` is not "
    "the width: it is 1 / (2 width²)."
)
def use_too_small_width() -> dict[str, Any]:
    return {"kernel": _compute_accuracy(0.5 / 3**2)}
