"""Reject a file that would not fit in the memory that this process may use."""

import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

# Upper bounds on the peak memory that benchmarks/reading.py measures.
PEAK_BYTES_PER_FILE_BYTE = 5
PEAK_BYTES_PER_CELL = 32
CGROUP_ROOT = Path("/sys/fs/cgroup")
PROC_CGROUP_PATH = Path("/proc/self/cgroup")


def check_file_size(path: Path) -> None:
    """Raise ValueError if the estimated peak memory for reading `path` exceeds the limit."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        cells_per_byte = 0.1
    else:
        with path.open("rb") as stream:
            size, prefix = path.stat().st_size, stream.read(2**16)
        cells_per_byte = sum(map(prefix.count, b",;|\t \n")) / max(len(prefix), 1)
    peak_bytes = size * (PEAK_BYTES_PER_FILE_BYTE + PEAK_BYTES_PER_CELL * cells_per_byte)
    if peak_bytes > (limit := get_memory_limit()):
        raise ValueError(
            f"its {size / 1e6:,.0f} MB of uncompressed data need about {peak_bytes / 1e6:,.0f} MB "
            f"of memory, and the limit is {limit / 1e6:,.0f} MB. Save a random sample of its rows."
        )


def get_memory_limit() -> int:
    """Return the bytes left under the physical memory, the cgroup limits and the rlimits."""
    process = psutil.Process()
    memory_info = process.memory_info()
    limits = [min([psutil.virtual_memory().total, *_read_cgroup_limits()]) - memory_info.rss]
    if hasattr(process, "rlimit"):
        usage_by_rlimit = {psutil.RLIMIT_AS: memory_info.vms, psutil.RLIMIT_DATA: memory_info.data}
        for resource, used_bytes in usage_by_rlimit.items():
            if (soft_limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                limits.append(soft_limit - used_bytes)
    return max(min(limits), 0)


def _read_cgroup_limits() -> list[int]:
    """Return the memory limits of this process's cgroup and its ancestors, in v2 or v1."""
    limits = []
    for entry in PROC_CGROUP_PATH.read_text().splitlines() if PROC_CGROUP_PATH.exists() else []:
        _, controller, cgroup_name = entry.split(":", 2)
        cgroup_path = Path(cgroup_name.lstrip("/"))
        file_name = "memory.limit_in_bytes" if controller else "memory.max"
        for directory in [cgroup_path, *cgroup_path.parents]:
            with suppress(OSError, ValueError):  # no such file, or "max"
                limits.append(int((CGROUP_ROOT / controller / directory / file_name).read_text()))
    return limits
