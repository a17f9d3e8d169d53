def total_ink(X):
    return [sum(row) for row in X]


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
