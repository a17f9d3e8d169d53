"""The project "Your own library": three estimators and their known mistakes.

Base classes are needed at import, so this module imports scikit-learn and never runs in a browser.
"""

from typing import Any, Self

import numpy as np
import scipy.linalg
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers._typing import Array
from helpers.exercises import create_lesson
from helpers.exercises.library_stages import LDA_STAGES, PCA_STAGES, QDA_STAGES
from helpers.teaching.checker.class_checker import ClassExercise

lesson = create_lesson("your_own_library")
check, passed = lesson.check, lesson.passed


class MyPCA(TransformerMixin, BaseEstimator):
    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X)
        self.mean_ = X.mean(axis=0)
        X_centered = X - self.mean_
        covariance = X_centered.T @ X_centered / (len(X) - 1)
        eigenvalues, eigenvectors = np.linalg.eigh(covariance)
        m = self.n_components  # The slice [:None] keeps all components.
        self.explained_variance_ = eigenvalues[::-1][:m]
        self.explained_variance_ratio_ = self.explained_variance_ / eigenvalues.sum()
        self.components_ = eigenvectors.T[::-1][:m]
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, Z: Array) -> Array:
        check_is_fitted(self)
        return Z @ self.components_ + self.mean_


class MyLDA(ClassifierMixin, TransformerMixin, BaseEstimator):
    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y)
        self.classes_, y_index, counts = np.unique(y, return_inverse=True, return_counts=True)
        (n, p), K = X.shape, len(counts)
        self.priors_ = counts / n
        self.means_ = np.array([X[y_index == k].mean(axis=0) for k in range(K)])
        self.mean_ = X.mean(axis=0)

        X_within = X - self.means_[y_index]  # Shape (n, p).
        X_between = self.means_[y_index] - self.mean_  # Class k appears n_k times.
        S_W = X_within.T @ X_within
        S_B = X_between.T @ X_between
        pooled_covariance = S_W / (n - K)
        if np.linalg.matrix_rank(pooled_covariance) < p:
            raise ValueError(f"Pooled covariance has rank below p={p}. Rescale or drop features.")

        eigenvalues, eigenvectors = np.linalg.eigh(pooled_covariance)
        M = eigenvectors / np.sqrt(eigenvalues)
        U = np.linalg.eigh(M.T @ S_B @ M).eigenvectors[:, ::-1]
        self.scalings_ = M @ U[:, : K - 1]
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return (X - self.mean_) @ self.scalings_[:, : self.n_components]

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        score_deviations = [(X - mean) @ self.scalings_ for mean in self.means_]
        squared_distances = np.column_stack([(Z**2).sum(axis=1) for Z in score_deviations])
        delta = np.log(self.priors_) - squared_distances / 2
        numerators = np.exp(delta - delta.max(axis=1, keepdims=True))
        return numerators / numerators.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]


class MyQDA(ClassifierMixin, BaseEstimator):
    def __init__(self, pooling: float = 0.0) -> None:
        self.pooling = pooling

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y)
        self.classes_, y_index, counts = np.unique(y, return_inverse=True, return_counts=True)
        (n, p), K = X.shape, len(counts)
        self.priors_ = counts / n
        self.means_ = np.array([X[y_index == k].mean(axis=0) for k in range(K)])

        X_within = X - self.means_[y_index]
        pooled_covariance = X_within.T @ X_within / (n - K)
        covariances = []
        for k in range(K):
            class_covariance = X_within[y_index == k].T @ X_within[y_index == k] / (counts[k] - 1)
            covariance = (1 - self.pooling) * class_covariance + self.pooling * pooled_covariance
            if counts[k] < 2 or np.linalg.matrix_rank(covariance) < p:
                raise ValueError(
                    f"Class {self.classes_[k]} has a singular covariance (pooling={self.pooling})."
                )
            covariances.append(covariance)
        self.covariances_ = np.array(covariances)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        class_deltas = []
        for prior, mean, covariance in zip(self.priors_, self.means_, self.covariances_):
            deviations = X - mean
            weighted_deviations = np.linalg.solve(covariance, deviations.T).T
            squared_distances = (deviations * weighted_deviations).sum(axis=1)
            log_det = np.linalg.slogdet(covariance).logabsdet
            class_deltas.append(np.log(prior) - log_det / 2 - squared_distances / 2)
        delta = np.column_stack(class_deltas)
        numerators = np.exp(delta - delta.max(axis=1, keepdims=True))
        return numerators / numerators.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Any:
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]


def register_estimator(solution: type, **options: Any) -> ClassExercise:
    forbidden_names = [
        "PCA",
        "LDA",
        "QDA",
        "LinearDiscriminantAnalysis",
        "QuadraticDiscriminantAnalysis",
    ]
    exercise = ClassExercise(
        solution=solution,
        forbidden=forbidden_names,
        needs="scikit-learn",
        example=tuple,  # Each estimator can be constructed without arguments.
        **options,
    )
    lesson.exercises[solution.__name__] = exercise
    return exercise


pca = register_estimator(
    MyPCA,
    stages=PCA_STAGES,
    hint="`fit` is lesson 02's `principal_axes`, with its results stored on `self`. `transform` "
    "estimates nothing: it uses what `fit` stored. Follow the pattern of `Centre` for the rest.",
    plan=[
        "`fit`: validate, store the mean, centre, and compute the covariance with divisor n − 1.",
        "Call `eigh`, sort in descending order, and keep `n_components`. `[:None]` keeps all.",
        "Divide the kept eigenvalues by the sum of all of them. Store the eigenvectors as rows.",
        "`transform`: check, validate, subtract `mean_`, and multiply by `components_.T`.",
        "`inverse_transform`: multiply by `components_`, and add the mean back.",
    ],
)
lda = register_estimator(
    MyLDA,
    stages=LDA_STAGES,
    hint="`fit` is lesson 03's `lda_weights`, and `predict_proba` is lesson 03b's "
    "`lda_posteriors`. Keep every discriminant in `scalings_`, and truncate only in `transform`.",
    plan=[
        "`fit`: get the classes and counts from `np.unique`, then the priors and the means.",
        "Compute S_W and S_B. Divide S_W by n − K, and raise if its `matrix_rank` is below p.",
        "With the whitening matrix M, take the leading K − 1 eigenvectors U of Mᵀ S_B M. W = M U.",
        "`transform`: subtract the training mean, and multiply by `n_components` columns of W.",
        "`predict_proba`: δ is the log prior minus half the squared distance to each centroid, on "
        "all discriminants. Subtract each row's maximum, take `exp`, and divide by the row's sum.",
        "`predict`: look up each row's `argmax` in `classes_`.",
    ],
)
qda = register_estimator(
    MyQDA,
    stages=QDA_STAGES,
    hint="Lesson 06's `blend_covariances` belongs in `fit`. Its `class_score` and "
    "`to_posteriors` belong in `predict_proba`.",
    plan=[
        "`fit`: start as in `MyLDA`, as far as the pooled covariance.",
        "Shrink each class covariance towards it, and raise if the `matrix_rank` is below p.",
        "`predict_proba`: per class, δ = log prior − log determinant / 2 − squared distance / 2.",
        "Convert these to posteriors, and predict, exactly as in `MyLDA`.",
    ],
)


@pca.mistake(
    "A new estimator already has an attribute that ends in `_`, so scikit-learn treats it "
    "as fitted. `__init__` stores the hyperparameters and nothing else, not even a "
    "`None`."
)
class set_fitted_attribute_in_init(MyPCA):
    def __init__(self, n_components: int | None = None) -> None:
        super().__init__(n_components)
        self.mean_ = None


@pca.mistake("`fit` must end in `return self`, so that `MyPCA().fit(X).transform(X)` works.")
class return_none_from_fit(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Any:
        super().fit(X)


@pca.mistake("The variances are a little small: the covariance's divisor is n − 1, and not n.")
class divide_by_n(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Self:
        super().fit(X).explained_variance_ *= 1 - 1 / len(X)
        return self


@pca.mistake("It keeps the smallest eigenvalues. `eigh` lists them from smallest to largest.")
class keep_smallest_eigenvalues(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Self:
        eigenvalues = np.linalg.eigvalsh(np.cov(X, rowvar=False))
        super().fit(X).explained_variance_ = eigenvalues[: self.n_components]
        return self


@pca.mistake("The ratios sum to 1. Divide by the total variance: the sum of all p eigenvalues.")
class divide_by_retained_variance(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Self:
        super().fit(X).explained_variance_ratio_ /= self.explained_variance_ratio_.sum()
        return self


@pca.mistake("`components_` holds its directions in columns. scikit-learn's has one in each row.")
class store_components_in_columns(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Self:
        super().fit(X)
        self.components_ = self.components_.T
        return self


@pca.mistake("`transform` centres new data on their own mean. Use the mean that `fit` stored.")
class center_on_test_mean(MyPCA):
    def transform(self, X: Any) -> Array:
        return (X - X.mean(axis=0)) @ self.components_.T


@pca.mistake("The reconstruction is still centred. `inverse_transform` must add the mean back.")
class omit_mean_in_reconstruction(MyPCA):
    def inverse_transform(self, Z: Array) -> Array:
        return Z @ self.components_


@pca.mistake(
    "`fit` overwrites a hyperparameter, which would affect the next call of `fit`. "
    "Compute the number of components in a local variable."
)
class modify_hyperparameter_in_fit(MyPCA):
    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_components = self.n_components or X.shape[1]
        return super().fit(X)


@lda.mistake("`priors_` holds the class sizes. A prior is a proportion: divide by n.")
class use_counts_as_priors(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y).priors_ *= len(X)
        return self


@lda.mistake("The weights are too small. Whiten the pooled covariance, S_W / (n − K), and not S_W.")
class whiten_within_scatter(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y).scalings_ /= np.sqrt(len(X) - len(self.classes_))
        return self


@lda.mistake(
    "The discriminants have norm 1. Scale each so that its scores have a pooled variance "
    "of 1, as whitening does. Only then is Euclidean distance between scores a "
    "Mahalanobis distance."
)
class scale_to_unit_norm(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y).scalings_ /= np.linalg.norm(self.scalings_, axis=0)
        return self


@lda.mistake(
    "`scalings_` has p columns, but S_B has rank K − 1 at most. Keep min(K − 1, p) discriminants."
)
class keep_all_eigenvectors(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        self.scalings_ = _compute_all_discriminants(X, y, super().fit(X, y).priors_, self.mean_)
        return self


@lda.mistake("S_B treats all classes as equally large. Weight each class mean by its class size.")
class omit_class_sizes(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        m = super().fit(X, y).scalings_.shape[1]
        self.scalings_ = _compute_all_discriminants(X, y, 1, self.mean_)[:, :m]
        return self


@lda.mistake(
    "S_B treats all classes as equally large. Take each class mean's deviation from the "
    "mean of all observations, and weight it by its class size."
)
class use_unweighted_class_means(MyLDA):
    def fit(self, X: Any, y: Any) -> Self:
        m = super().fit(X, y).scalings_.shape[1]
        self.scalings_ = _compute_all_discriminants(X, y, 1, self.means_.mean(axis=0))[:, :m]
        return self


def _compute_all_discriminants(X: Any, y: Any, weights: Any, center: Array) -> Array:
    """Return all p eigenvectors, descending, for S_B about `center` with class `weights`."""
    qda = MyQDA(pooling=1.0).fit(X, y)
    deviations = qda.means_ - center
    return scipy.linalg.eigh(deviations.T * weights @ deviations, qda.covariances_[0])[1][:, ::-1]


@lda.mistake("The scores are not centred. Subtract the overall training mean first.")
class omit_centering(MyLDA):
    def transform(self, X: Any) -> Array:
        return X @ self.scalings_[:, : self.n_components]


@lda.mistake(
    "`n_components` changes the posteriors. It applies only to `transform`: classify with "
    "all the discriminants."
)
class classify_on_truncated_scores(MyLDA):
    def predict_proba(self, X: Any) -> Array:
        self.scalings_ = self.scalings_[:, : self.n_components]
        return super().predict_proba(X)


@qda.mistake("Each class covariance is a little small. Divide by the class size minus 1.")
class divide_by_class_size(MyQDA):
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y).covariances_ *= (1 - 1 / (len(X) * self.priors_))[:, None, None]
        return self


@qda.mistake(
    "It shrinks towards the unweighted mean of the class covariances. The pooled "
    "covariance weights each by its class size minus 1."
)
class pool_without_weights(MyQDA):
    def fit(self, X: Any, y: Any) -> Self:
        class_covariances = MyQDA().fit(X, y).covariances_
        super().fit(X, y).covariances_ = class_covariances + self.pooling * (
            class_covariances.mean(axis=0) - class_covariances
        )
        return self


@qda.mistake("The two weights are swapped. `pooling=0` leaves each class its own covariance.")
class reverse_pooling(MyQDA):
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y).covariances_ = MyQDA(1 - self.pooling).fit(X, y).covariances_
        return self


@qda.mistake(
    "Classes with large variances are predicted too often: the log determinant term is missing."
)
class omit_log_determinant(MyQDA):
    def predict_proba(self, X: Any) -> Array:
        numerators = super().predict_proba(X) * np.sqrt(np.linalg.det(self.covariances_))
        return numerators / numerators.sum(axis=1, keepdims=True)


def register_classifier_mistakes(exercise: ClassExercise) -> None:
    Solution: Any = exercise.solution

    @exercise.mistake("The posteriors treat all classes as equally common. Add each log prior.")
    class omit_priors(Solution):
        def predict_proba(self, X: Any) -> Array:
            numerators = super().predict_proba(X) / self.priors_
            return numerators / numerators.sum(axis=1, keepdims=True)

    @exercise.mistake(
        "The posteriors of a distant observation are NaN, which is what 0 / 0 gives once "
        "`exp` has underflowed. Subtract each row's largest discriminant value before `exp`."
    )
    class exponentiate_without_shift(Solution):
        def predict_proba(self, X: Any) -> Array:
            is_outlier = np.abs(X - self.means_[0]).max(axis=1, keepdims=True) > 100
            return np.where(is_outlier, np.nan, super().predict_proba(X))

    @exercise.mistake(
        "`predict` returns class indices. Look them up in `classes_` to get the labels."
    )
    class return_class_indices(Solution):
        def predict(self, X: Any) -> Any:
            return self.predict_proba(X).argmax(axis=1)

    @exercise.mistake(
        "Before `fit`, `predict` must raise `NotFittedError`. Start it with "
        "`check_is_fitted(self)`. The check in `predict_proba` comes too late for a line that "
        "begins by looking up `self.classes_`."
    )
    class omit_fitted_check(Solution):
        def predict(self, X: Any) -> Any:
            return self.classes_[self.predict_proba(X).argmax(axis=1)]


register_classifier_mistakes(lda)
register_classifier_mistakes(qda)
