import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer


def centre_gram(G):
    centering_matrix = np.eye(len(G)) - 1 / len(G)
    return centering_matrix @ G @ centering_matrix


def gram_scores(G, m):
    U, eigenvalues, _ = np.linalg.svd(centre_gram(G))
    return -U[:, :m] @ np.diag(eigenvalues[:m] ** 0.5)


def kernel_pca(X, m, width):
    G = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / width**2 / 2)
    eigenvalues, eigenvectors = np.linalg.eigh(centre_gram(G))
    order = np.argsort(-eigenvalues)[:m]
    return centre_gram(G) @ eigenvectors[:, order] / np.sqrt(eigenvalues[order])


def gaussian_kernel(A, B, width):
    return rbf_kernel(A, B, gamma=0.5 / width**2)


def centre_new(G_new, G):
    return KernelCenterer().fit(G).transform(G_new)


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
