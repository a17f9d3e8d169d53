import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("name", "python_version"),
    [
        ("environment.yml", (ROOT / ".python-version").read_text().strip()),
        ("binder/environment.yml", PROJECT["requires-python"].removeprefix(">=")),
    ],
)
def test_environment_pins_python_and_installs_project(name, python_version):
    path = ROOT / name
    *conda_packages, pip_section = yaml.safe_load(path.read_text())["dependencies"]
    assert conda_packages == [f"python={python_version}", "pip"]
    [requirement] = pip_section["pip"]
    project_path = requirement.removeprefix("-e ").partition("[")[0]
    assert not path.is_symlink() and (path.parent / project_path).resolve() == ROOT.resolve()


def test_binder_workspace_opens_existing_lesson():
    state = json.loads((ROOT / "binder" / "workspace.json").read_text())["data"]
    current_widget_id = state["layout-restorer:data"]["main"]["current"]
    assert (ROOT / state[current_widget_id]["data"]["path"]).is_file()


@pytest.mark.skipif(os.name == "nt", reason="Binder's start script needs bash")
def test_binder_start_exports_jupyter_directory(tmp_path):
    command = ["bash", ROOT / "binder/start", "printenv", "JUPYTER_PATH", "JUPYTER_CONFIG_PATH"]
    output = subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.defpath}, text=True)
    data_directory, config_directory = map(Path, output.splitlines())
    assert (data_directory / "kernels/python3/kernel.json").is_file()
    assert (config_directory / "labconfig/default_setting_overrides.json").is_file()
