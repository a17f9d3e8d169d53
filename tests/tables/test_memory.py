import subprocess
import sys
import zipfile

import pytest

from helpers.tables import memory, read_table


@pytest.mark.parametrize(
    ("cgroup_entry", "limit_path"),
    [("0::/user/session", "user/memory.max"), ("4:memory:/job", "memory/memory.limit_in_bytes")],
)
def test_limit_follows_cgroup(tmp_path, monkeypatch, cgroup_entry, limit_path):
    (tmp_path / "cgroup").write_text(cgroup_entry)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / limit_path).parent.mkdir()
    (tmp_path / limit_path).write_text("1000\n")
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(memory, "PROC_CGROUP_PATH", tmp_path / "cgroup")
    with pytest.raises(ValueError, match="the limit is 0 MB.* sample"):
        read_table(tmp_path / "table.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS is enforced on Linux only")
def test_limit_follows_rlimit():
    code = (
        "import psutil; from helpers.tables.memory import get_memory_limit\n"
        "process = psutil.Process()\n"
        "process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 10**8,) * 2)\n"
        "print(get_memory_limit())"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code])) == pytest.approx(1e8, rel=0.1)


def test_limit_applies_to_uncompressed_size(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2_000_000))
    monkeypatch.setattr(memory, "get_memory_limit", lambda: 1_000_000)
    with pytest.raises(ValueError, match="2 MB of uncompressed data"):
        read_table(tmp_path / "book.xlsx")
