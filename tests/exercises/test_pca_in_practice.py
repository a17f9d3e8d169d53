import numpy as np

from helpers import PCA


def low_rank(A, m):
    directions = np.linalg.eigh(A.T @ A)[1][:, -m:]
    return A @ directions @ directions.T


def fill_missing(X, m, n_iter):
    rows, columns = np.nonzero(np.isnan(X))
    X_imputed = X.copy()
    X_imputed[rows, columns] = np.nanmean(X, axis=0)[columns]
    for _ in range(n_iter):
        pca = PCA(n_components=m).fit(X_imputed)
        X_imputed[rows, columns] = pca.inverse_transform(pca.transform(X_imputed))[rows, columns]
    return X_imputed


def two_distances(X, mean, W, eigenvalues):
    scores = [W.T @ (x - mean) for x in X]
    score_distances = [np.linalg.norm(z / np.sqrt(eigenvalues)) for z in scores]
    return score_distances, [np.sqrt((x - mean) @ (x - mean) - z @ z) for x, z in zip(X, scores)]


def log_shares(counts, total):
    return [np.log1p(row * total / sum(row)) for row in counts]


def simplicity(loadings):
    return sum(np.mean(axis**4) - np.mean(axis**2) ** 2 for axis in loadings.T)


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
