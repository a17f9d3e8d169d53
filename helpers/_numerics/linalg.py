"""Eigendecomposition in descending order, and whitening matrices."""

from typing import cast

import numpy as np
from scipy.linalg import lapack
from scipy.sparse.linalg import ArpackError, eigsh

from helpers._typing import Array

# Cross-products lose about log10(variance inflation factor) of their 16 digits.
MAX_VARIANCE_INFLATION = 1e6
MIN_LANCZOS_SIZE = 400  # From this size on, a few eigenvectors are much cheaper than all.


def compute_eigenpairs(S: Array, count: int | None = None) -> tuple[Array, Array]:
    """Return the `count` largest eigenvalues of a symmetric S, clipped at 0, and eigenvectors."""
    eigenpairs = None
    if count and len(S) >= max(MIN_LANCZOS_SIZE, 50 * count):
        eigenpairs = _run_lanczos(S, count)
    eigenvalues, eigenvectors = eigenpairs or np.linalg.eigh(S)
    return np.maximum(eigenvalues[::-1][:count], 0), eigenvectors[:, ::-1][:, :count].copy()


def _run_lanczos(S: Array, count: int) -> tuple[Array, Array] | None:
    """Return the `count` largest eigenpairs in ascending order, or None if one may be missing.

    LAPACK's subset driver is slower, and silently loses tied eigenvalues.
    """
    size, trace = len(S), S.trace() or 1
    residual, v0 = S / trace, np.random.default_rng(0).normal(size=size)
    try:
        eigenvalues, eigenvectors = eigsh(residual, count, which="LA", v0=v0, maxiter=50)
        residual -= eigenvectors * eigenvalues @ eigenvectors.T
        # This raises unless every remaining eigenvalue is below the smallest that was found.
        compute_cholesky((eigenvalues[0] - 1e-9) * np.eye(size) - residual)
    except ArpackError, np.linalg.LinAlgError:
        return None
    return eigenvalues * trace, eigenvectors


def compute_cholesky(covariance: Array) -> Array:
    """Return the upper triangular R with `R.T @ R == covariance`."""
    return cast(Array, np.linalg.cholesky(covariance, upper=True))


def invert_triangular(R: Array) -> Array:
    """Invert an upper triangular R, in blocks too small to start SciPy's own thread pool."""
    if len(R) <= 32:
        return cast(Array, lapack.dtrtri(R.T, lower=1)[0].T)
    k = len(R) // 2
    top_left = invert_triangular(R[:k, :k])
    bottom_right = invert_triangular(R[k:, k:])
    top_right = -top_left @ R[:k, k:] @ bottom_right
    return np.block([[top_left, top_right], [np.zeros_like(top_right.T), bottom_right]])


def compute_stable_whitener(covariance: Array) -> Array | None:
    """Return a triangular whitening matrix, or None if `covariance` is ill-conditioned."""
    try:
        whitener = invert_triangular(compute_cholesky(covariance))
    except np.linalg.LinAlgError:
        return None
    scaled_whitener = whitener * np.sqrt(covariance.diagonal())[:, None]
    inflation_factors = np.vecdot(scaled_whitener, scaled_whitener)
    return whitener if inflation_factors.max() < MAX_VARIANCE_INFLATION else None


def is_norm_below(matrix: Array, limit: float) -> bool:
    """Return whether the spectral norm is below `limit`. The Frobenius norm bounds it."""
    return bool(np.vdot(matrix, matrix) < limit**2 or np.linalg.norm(matrix, 2) < limit)
