"""Time several calls under equal conditions."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

Report = Iterator[tuple[str, pd.DataFrame]]  # Tables with their titles.
Call = Callable[[], object]

MAX_ROUND_COUNT = 3
MAX_TOTAL_SECONDS = 2  # No new round starts after this long.
MIN_SECONDS = 0.05  # A quick call is repeated, since Windows' processor clock ticks in 16 ms.


def time_interleaved(*calls: Call, clock: Callable[[], float] = time.perf_counter) -> np.ndarray:
    """Return the median seconds of each call. They are interleaved, so load affects all alike."""
    round_timings: list[list[float]] = []
    while len(round_timings) < MAX_ROUND_COUNT and np.sum(round_timings) < MAX_TOTAL_SECONDS:
        round_timings.append([_time_call(call, clock) for call in calls])
    return np.median(round_timings, axis=0)


def measure_speedup(subject: Call, reference: Call) -> float:
    """Return the CPU time of `reference` divided by that of `subject`, each on one thread."""
    with threadpool_limits(1):
        subject_seconds, reference_seconds = time_interleaved(
            subject, reference, clock=time.process_time
        )
    return reference_seconds / subject_seconds


def _time_call(call: Call, clock: Callable[[], float]) -> float:
    start_time, repeat_count = clock(), 0
    while (elapsed_seconds := clock() - start_time) < MIN_SECONDS or not repeat_count:
        call()
        repeat_count += 1
    return elapsed_seconds / repeat_count
