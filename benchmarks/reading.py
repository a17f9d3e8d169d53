"""Compare `read_table` with pandas in CPU time and memory: `python -m benchmarks.reading`."""

import multiprocessing
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from helpers.tables import read_table

REPEAT_COUNT = 3


def simulate_table(row_count: int, column_count: int, dtype: type = float) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    shape = row_count, column_count
    values = rng.integers(0, 10, shape) if dtype is int else rng.normal(size=shape).round(4)
    return pd.DataFrame(values).add_prefix("x").assign(kind=rng.choice(["red", "green"], row_count))


def write_files(directory: Path) -> Iterator[tuple[str, Path, Callable[[], object]]]:
    """Yield each simulated file, with the pandas call that reads it given its format."""
    path = directory / "table.csv"
    read_csv = partial(pd.read_csv, path)
    for row_count, column_count, dtype in [
        (150_000, 40, float),
        (500_000, 4, float),
        (100_000, 100, int),
        (60, 20_000, float),
    ]:
        simulate_table(row_count, column_count, dtype).to_csv(path, index=False)
        yield f"{row_count:,} × {column_count:,} {dtype.__name__}", path, read_csv
    table = simulate_table(100_000, 20)
    table.to_csv(path, index=False, sep=";", decimal=",")
    yield "100,000 × 20 decimal commas", path, partial(read_csv, sep=";", decimal=",")
    table.rename("S{}".format).to_csv(path, index_label="id")
    yield "100,000 × 20 with row names", path, read_csv
    table.mask(np.random.default_rng(0).random(table.shape) < 0.05).to_csv(path, na_rep="NA")
    yield "100,000 × 20 with NA", path, read_csv
    path = directory / "table.xlsx"
    simulate_table(5000, 30).to_excel(path, index=False)
    yield "5,000 × 30 .xlsx", path, partial(pd.read_excel, path, engine="openpyxl")


def measure_cpu_seconds(function: Callable[[], object]) -> float:
    start_time = time.process_time()
    function()
    return time.process_time() - start_time


def measure_memory_ratio(path: Path) -> float:
    """Return the peak memory that reading adds to a new process, per uncompressed byte."""
    size_bytes = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size_bytes = sum(member.file_size for member in archive.infolist())
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(measure_peak_growth, (path,)) / size_bytes


def measure_peak_growth(path: Path) -> int:
    """Return the bytes by which the process grows while it reads, polled every millisecond."""
    process = psutil.Process()
    baseline_bytes = peak_bytes = process.memory_info().rss
    with ThreadPoolExecutor() as executor:
        future = executor.submit(read_table, path)
        while not wait([future], timeout=0.001).done:
            peak_bytes = max(peak_bytes, process.memory_info().rss)
    return max(peak_bytes, process.memory_info().rss) - baseline_bytes


def main() -> None:
    print(f"{'Simulated table':30}  CPU seconds  pandas / ours  memory / size")
    with tempfile.TemporaryDirectory() as directory:
        for name, path, read_with_pandas in write_files(Path(directory)):
            readers: list[Callable[[], object]] = [partial(read_table, path), read_with_pandas]
            timings = [[*map(measure_cpu_seconds, readers)] for _ in range(REPEAT_COUNT)]
            seconds, pandas_seconds = np.min(timings, axis=0)
            speed_ratio, memory_ratio = pandas_seconds / seconds, measure_memory_ratio(path)
            print(f"{name:30}  {seconds:11.2f}  {speed_ratio:13.2f}  {memory_ratio:13.1f}")


if __name__ == "__main__":
    main()
