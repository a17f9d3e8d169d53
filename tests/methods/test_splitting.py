import numpy as np
from numpy.testing import assert_array_equal

from helpers._splitting import make_blocked_folds, make_folds


def test_repeated_folds_are_distinct_partitions():
    y = np.repeat([0, 1], 10)
    test_indices = np.concatenate([test for _, test in make_folds(None, y, n_repeats=2)])
    first_repeat, second_repeat = np.split(test_indices, 2)
    assert_array_equal(np.sort([first_repeat, second_repeat]), [np.arange(20)] * 2)
    assert (first_repeat != second_repeat).any()


def test_blocked_folds_exclude_the_gap_around_each_test_block():
    folds = make_blocked_folds(np.arange(9)[::-1], n_splits=3, gap=1)
    assert [(train.tolist(), test.tolist()) for train, test in folds] == [
        ([4, 3, 2, 1, 0], [8, 7, 6]),
        ([8, 7, 1, 0], [5, 4, 3]),
        ([8, 7, 6, 5, 4], [2, 1, 0]),
    ]
