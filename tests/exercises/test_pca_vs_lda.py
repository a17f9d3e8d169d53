from scipy.optimize import brentq
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier


def flipping_gap(std_1, std_2):
    return brentq(lambda distance: std_2**2 + (distance / 2) ** 2 - std_1**2, 0, 100)


def nearest_vote(X_train, y_train, X_test, k):
    return list(KNeighborsClassifier(n_neighbors=k).fit(X_train, y_train).predict(X_test))


def honest_accuracy(X, y, fold_ids):
    accuracies = []
    for train_indices, test_indices in PredefinedSplit(fold_ids).split():
        Z = (
            LinearDiscriminantAnalysis(n_components=1)
            .fit(X[train_indices], y[train_indices])
            .transform(X)
        )
        accuracies.append(
            KNeighborsClassifier()
            .fit(Z[train_indices], y[train_indices])
            .score(Z[test_indices], y[test_indices])
        )
    return sum(accuracies) / len(accuracies)


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
