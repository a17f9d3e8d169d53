"""Lesson 13: solutions, known mistakes and the task."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises import create_lesson
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_scale, normalize_sign

lesson = create_lesson("beyond_pca_and_lda")
check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz


def _make_regression(n: int, p: int) -> tuple[Array, Array]:
    X_and_y = make_correlated_data(n, p + 1)
    return X_and_y[:, :p], X_and_y[:, p]


def _make_small_regression() -> tuple[Array, Array]:
    return np.array([[0.0, 0], [0, 2], [6, 0], [6, 2]]), np.array([3.0, 15, 5, 17])


@lesson.exercise(
    cases=lambda: [
        (*_make_regression(n, p), make_correlated_data(6, p, seed=1), m)
        for n, p, m in [(20, 5, 2), (12, 4, 3)]
    ],
    example=lambda: (*_make_small_regression(), np.array([[9.0, 1]]), 1),
    hint="With the scores Z of shape (n, m), `Z.T @ y_centered` holds all m numerators, and "
    "`np.sum(Z**2, axis=0)` all m denominators.",
    plan=[
        "Centre X_train, and keep its mean. Centre y_train too.",
        "Let W hold the m leading eigenvectors of the covariance matrix, as columns.",
        "Compute the training scores, and from them the m coefficients.",
        "Subtract the training mean from X_test, and multiply by W and by the coefficients.",
        "Add the mean of y_train.",
    ],
    forbidden=["PCA", "LinearRegression"],
)
def predict_pcr(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    mean = X_train.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(X_train.T))
    W = eigenvectors[:, np.argsort(eigenvalues)[::-1][:m]]
    Z = (X_train - mean) @ W
    theta = Z.T @ (y_train - y_train.mean()) / np.sum(Z**2, axis=0)
    return y_train.mean() + (X_test - mean) @ W @ theta


@predict_pcr.mistake("Those are predictions of the centred response. Add its training mean back.")
def omit_response_mean(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    return predict_pcr(X_train, y_train, X_test, m) - y_train.mean()


@predict_pcr.mistake("X_test is centred on its own mean. Subtract the training mean instead.")
def center_on_test_mean(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    return predict_pcr(X_train, y_train, X_test - X_test.mean(axis=0) + X_train.mean(axis=0), m)


@predict_pcr.mistake("X_test is not centred. Subtract the training mean before you project it.")
def omit_test_centering(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    return predict_pcr(X_train, y_train, X_test + X_train.mean(axis=0), m)


@predict_pcr.mistake("That uses every component, which is least squares. Keep only the first m.")
def keep_all_components(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    return predict_pcr(X_train, y_train, X_test, X_train.shape[1])


@predict_pcr.mistake("Those are the m smallest components: `eigh` sorts in ascending order.")
def keep_smallest_components(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    p = X_train.shape[1]
    y_pred_leading = predict_pcr(X_train, y_train, X_test, p - m)
    return y_train.mean() + predict_pcr(X_train, y_train, X_test, p) - y_pred_leading


@predict_pcr.mistake(
    "The coefficients are n − 1 times too large. Divide by each score's sum of squares, which is n "
    "− 1 times its variance."
)
def divide_by_eigenvalues(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    deviations = predict_pcr(X_train, y_train, X_test, m) - y_train.mean()
    return y_train.mean() + (len(X_train) - 1) * deviations


@predict_pcr.mistake(
    "That regresses on the first m features. Regress on the scores of the first m components."
)
def select_first_features(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    return predict_pcr(X_train[:, :m], y_train, X_test[:, :m], m)


@predict_pcr.mistake(
    "Each coefficient is divided by the norm of its scores. Divide by the squared norm, `z @ z`."
)
def divide_by_score_norms(X_train: Array, y_train: Array, X_test: Array, m: int) -> Array:
    mean = X_train.mean(axis=0)
    U, _, Vt = np.linalg.svd(X_train - mean, full_matrices=False)
    return y_train.mean() + (X_test - mean) @ Vt[:m].T @ (U[:, :m].T @ y_train)


@lesson.exercise(
    cases=lambda: [_make_regression(20, 5), _make_regression(6, 9)],
    example=_make_small_regression,
    view=normalize_sign,
    hint="The centred X, transposed, times the centred y has one entry per feature.",
    plan=[
        "Subtract the column means from X, and the mean from y.",
        "Multiply the transpose of the first by the second.",
        "Divide by `np.linalg.norm` of the result.",
    ],
    forbidden=["PLSRegression"],
)
def compute_pls_direction(X: Array, y: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    w = X_centered.T @ (y - y.mean())
    return w / np.linalg.norm(w)


@compute_pls_direction.mistake("Nothing is centred, so the weights follow the features' means.")
def omit_centering(X: Array, y: Array) -> Array:
    return X.T @ y / np.linalg.norm(X.T @ y)


@compute_pls_direction.mistake("The direction is right. Now scale it to length 1.")
def omit_normalization(X: Array, y: Array) -> Array:
    return X.T @ (y - y.mean())


@compute_pls_direction.mistake(
    "Those weights are proportional to correlations. Here the features are not standardised."
)
def weight_by_correlation(X: Array, y: Array) -> Array:
    return compute_pls_direction(X / X.std(axis=0), y)


@compute_pls_direction.mistake(
    "That is the direction of the least-squares coefficients. PLS inverts no matrix: it takes the "
    "covariances with y as they are."
)
def use_least_squares_direction(X: Array, y: Array) -> Array:
    beta = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return beta / np.linalg.norm(beta)


@compute_pls_direction.mistake(
    "The direction is right, but it is not a unit vector. Divide it by its own norm, "
    "`np.linalg.norm(w)`.",
    symptom=lambda answer, X, y: (
        is_close(normalize_scale(answer), normalize_scale(compute_pls_direction(X, y)))
        and not is_close(np.linalg.norm(answer), 1.0)
    ),
)
def scale_incorrectly(X: Array, y: Array) -> Array:
    return compute_pls_direction(X, y) / X.shape[1]


@lesson.exercise(
    cases=lambda: [(*_make_regression(20, 5), 7.0), (*_make_regression(6, 9), 0.5)],
    example=lambda: (*_make_small_regression(), 4.0),
    hint="The penalty goes on the diagonal only: add `alpha * np.eye(p)`.",
    plan=[
        "Subtract the column means from X, and the mean from y.",
        "Form the (p, p) scatter matrix, and add alpha to its diagonal.",
        "Solve, with the centred X, transposed, times the centred y on the right.",
    ],
    forbidden=["Ridge", "RidgeCV"],
)
def fit_ridge(X: Array, y: Array, alpha: float) -> Array:
    X_centered = X - X.mean(axis=0)
    penalized_scatter = X_centered.T @ X_centered + alpha * np.eye(X.shape[1])
    return np.linalg.solve(penalized_scatter, X_centered.T @ (y - y.mean()))


@fit_ridge.mistake("That adds alpha to every entry of the matrix. Add it to the diagonal only.")
def add_penalty_to_all_entries(X: Array, y: Array, alpha: float) -> Array:
    return np.linalg.solve((len(X) - 1) * np.cov(X.T) + alpha, X.T @ (y - y.mean()))


@fit_ridge.mistake("Nothing is centred, so the fit is forced through the origin.")
def fit_through_origin(X: Array, y: Array, alpha: float) -> Array:
    return np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)


@fit_ridge.mistake(
    "The penalty is added to the covariance matrix, which makes it n − 1 times too strong."
)
def penalize_covariance(X: Array, y: Array, alpha: float) -> Array:
    return fit_ridge(X, y, alpha * (len(X) - 1))


@fit_ridge.mistake("The diagonal gets alpha itself, and you added its square.")
def square_penalty(X: Array, y: Array, alpha: float) -> Array:
    return fit_ridge(X, y, alpha**2)


@fit_ridge.mistake("The penalty is added after the matrix is inverted. Add it first.")
def penalize_after_inverting(X: Array, y: Array, alpha: float) -> Array:
    X_centered = X - X.mean(axis=0)
    return (
        (np.linalg.inv(X_centered.T @ X_centered) + alpha * np.eye(X.shape[1])) @ X_centered.T @ y
    )


@fit_ridge.mistake(
    "You scaled the scatter matrix by 1 − alpha, as in shrinkage. Ridge only adds alpha to its "
    "diagonal."
)
def blend_with_identity(X: Array, y: Array, alpha: float) -> Array:
    scatter = (len(X) - 1) * np.cov(X.T)
    return np.linalg.solve(
        (1 - alpha) * scatter + alpha * np.eye(len(scatter)), X.T @ (y - y.mean())
    )


@fit_ridge.mistake("You replaced the diagonal by alpha. Add alpha to it.")
def replace_diagonal(X: Array, y: Array, alpha: float) -> Array:
    scatter = (len(X) - 1) * np.cov(X.T)
    np.fill_diagonal(scatter, alpha)
    return np.linalg.solve(scatter, X.T @ (y - y.mean()))


@lesson.exercise(
    cases=lambda: [
        (np.split(make_correlated_data(20, 3), [4, 13]),),
        (np.split(make_correlated_data(11, 5), [8]),),
    ],
    example=lambda: ([np.array([[1.0], [4]]), np.array([[4.0], [7]])],),
    hint="`batch.T @ batch` is the sum of the outer products of a batch's rows.",
    plan=[
        "Start the count, the sum and the sum of outer products at 0.",
        "For each batch, add `len(batch)`, its column sums and its outer products.",
        "Divide the sum by the count, to get the mean.",
        "Subtract n times `np.outer(mean, mean)`, and divide by n − 1.",
    ],
    forbidden=["vstack", "concatenate", "concat"],
)
def accumulate_covariance(batches: Any) -> Array:
    n = column_sums = outer_product_sum = 0
    for batch in batches:
        n = n + len(batch)
        column_sums = column_sums + batch.sum(axis=0)
        outer_product_sum = outer_product_sum + batch.T @ batch
    mean = column_sums / n
    return (outer_product_sum - n * np.outer(mean, mean)) / (n - 1)


@accumulate_covariance.mistake(
    "That averages the batches' own covariances, and misses the differences between their means."
)
def average_batch_covariances(batches: Any) -> Array:
    return np.mean([np.cov(batch.T) for batch in batches], axis=0)


@accumulate_covariance.mistake("The term with the mean is missing, so nothing is centred.")
def omit_mean_term(batches: Any) -> Array:
    return np.sum([batch.T @ batch for batch in batches], axis=0) / (sum(map(len, batches)) - 1)


@accumulate_covariance.mistake("That divides by n. The sample covariance divides by n − 1.")
def divide_by_n(batches: Any) -> Array:
    return accumulate_covariance(batches) * (1 - 1 / sum(map(len, batches)))


@accumulate_covariance.mistake(
    "The batches differ in size, so the average of their means is not the overall mean. Add up the "
    "column sums, and divide by n at the end."
)
def average_batch_means(batches: Any) -> Array:
    X = np.array([row for batch in batches for row in batch])
    mean = np.mean([batch.mean(axis=0) for batch in batches], axis=0)
    return (X.T @ X - len(X) * np.outer(mean, mean)) / (len(X) - 1)


@accumulate_covariance.mistake(
    "Each batch is centred on its own mean, which loses the variation between batches. Add up the "
    "uncentred products, and correct for the overall mean at the end."
)
def center_each_batch(batches: Any) -> Array:
    X = np.array([row - batch.mean(axis=0) for batch in batches for row in batch])
    return X.T @ X / (len(X) - 1)


@accumulate_covariance.mistake(
    "That is the covariance of the last batch alone. Add each batch to the totals, inside the loop."
)
def keep_last_batch(batches: Any) -> Array:
    return accumulate_covariance(batches[-1:])


@accumulate_covariance.mistake(
    "Your n is the number of batches. It should count the rows in all of them."
)
def count_batches(batches: Any) -> Array:
    X, n = np.array([row for batch in batches for row in batch]), len(batches)
    return (X.T @ X - np.outer(X.sum(axis=0), X.sum(axis=0)) / n) / (n - 1)


@lesson.task(
    hint="`cross_val_predict(model, X, y, cv=cv)` gives every sample its held-out prediction.",
    plan=[
        "`spectra.duplicated()` marks the repeats. Drop them from the spectra and from protein.",
        "PCR is a pipeline of `PCA` and `LinearRegression`. PLS needs `scale=False`.",
        "For each model, subtract the held-out predictions from the measured protein.",
        "Square, take the mean, and take the square root.",
    ],
    tolerance={"pcr_rmse": 0.02, "pls_rmse": 0.02, "least_squares_rmse": 0.02},
    moral="Two components are too few for either method: even least squares, with all its "
    "variance, does better. Regularisation trades variance for bias, and too much of it costs "
    "more than none. Try 14 components, and choose the number by cross-validation.",
)
def meat_protein() -> dict[str, Any]:
    from sklearn.cross_decomposition import PLSRegression
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    from helpers import datasets

    all_spectra, all_contents = datasets.tecator()
    is_unique = ~all_spectra.duplicated()
    X_protein, protein = all_spectra[is_unique], all_contents["protein"][is_unique]
    protein_cv = KFold(n_splits=10, shuffle=True, random_state=0)
    rmse_values = []
    for model in (
        make_pipeline(PCA(n_components=2), LinearRegression()),
        PLSRegression(n_components=2, scale=False),
        LinearRegression(),
    ):
        protein_pred = cross_val_predict(model, X_protein, protein, cv=protein_cv)
        rmse_values.append(np.sqrt(np.mean((protein - protein_pred) ** 2)))
    return {
        "pcr_rmse": rmse_values[0],
        "pls_rmse": rmse_values[1],
        "least_squares_rmse": rmse_values[2],
    }


def _score_least_squares(*, drop_duplicates: bool, cross_validate: bool) -> dict[str, Any]:
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_predict

    from helpers import datasets

    X, contents = datasets.tecator()
    X = X.drop_duplicates() if drop_duplicates else X
    y, model = contents["protein"][X.index], LinearRegression()
    cv = KFold(n_splits=10, shuffle=True, random_state=0)
    y_pred = cross_val_predict(model, X, y, cv=cv) if cross_validate else model.fit(X, y).predict(X)
    return {"least_squares_rmse": np.sqrt(np.mean((y - y_pred) ** 2))}


@meat_protein.mistake(
    "The repeated rows are still there, so some test rows are in the training folds too."
)
def keep_duplicate_rows() -> dict[str, Any]:
    return _score_least_squares(drop_duplicates=False, cross_validate=True)


@meat_protein.mistake("That is the error on the training data. Use held-out predictions.")
def report_training_error() -> dict[str, Any]:
    return _score_least_squares(drop_duplicates=True, cross_validate=False)


@meat_protein.mistake("Those are mean squared errors. Take their square roots.")
def omit_square_root() -> dict[str, Any]:
    return {name: rmse**2 for name, rmse in meat_protein.solution().items()}
