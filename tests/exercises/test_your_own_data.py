from sklearn.impute import SimpleImputer


def fill_gaps(X_train, X_test):
    return SimpleImputer().fit(X_train).transform(X_test).tolist()


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
