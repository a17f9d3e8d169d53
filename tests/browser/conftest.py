"""Chromium drives the real command, on a temporary copy of the course."""

import contextlib
import os
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import expect, sync_playwright

from pca_lda_course.course import CONTENT_DIRECTORIES, SOURCE_DIRECTORY

COMMAND = shutil.which("pca-lda-course", path=sysconfig.get_path("scripts"))
# The headless shell needs about half the CPU time of the full browser.
BROWSER_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
TIMEOUT_SECONDS = 120  # Every wait ends as soon as its condition holds.
CLOSE_DOCUMENTS_SCRIPT = """() => {
    for (const widget of [...(window.jupyterapp?.shell.widgets('main') ?? [])]) widget.dispose();
}"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        paths = [*map(shutil.which, BROWSER_NAMES), playwright.chromium.executable_path]
        executable = next((path for path in paths if path and Path(path).exists()), None)
        if executable is None:
            fail_or_skip = pytest.fail if os.environ.get("CI") else pytest.skip
            fail_or_skip("no browser: install Chromium, or run `playwright install chromium`")
        expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A directory with a copy of the course in `course/`, and Jupyter's own directories."""
    home = tmp_path_factory.mktemp("home")
    for name in CONTENT_DIRECTORIES:
        shutil.copytree(SOURCE_DIRECTORY / name, home / "course" / name)
    (home / "config/labconfig").mkdir(parents=True)
    # Otherwise every page load starts a slow check of JupyterLab's own build.
    (home / "config/labconfig/page_config.json").write_text('{"buildCheck": false}')
    return home


@pytest.fixture(scope="module")
def server(browser, home):
    settings_directory = home / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings_directory.mkdir(parents=True)
    # Otherwise cells outside the viewport are not rendered.
    (settings_directory / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    with run_server(home) as server_info:
        yield server_info


@pytest.fixture(scope="session")
def start_command(browser):
    """`with start_command(home) as server`, for tests that need JupyterLab's default settings."""
    return run_server


@contextlib.contextmanager
def run_server(home):
    jupyter_directories = {
        f"JUPYTER_{directory_type.upper()}_DIR": str(home / directory_type)
        for directory_type in ("config", "data", "runtime")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(
        [COMMAND, *options], cwd=home / "course", env=os.environ | jupyter_directories
    ) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            # This file is written after the server's info file is complete.
            while not list(home.glob("runtime/*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            [server_info] = list_running_servers(str(home / "runtime"))
            assert Path(server_info["root_dir"]) == home / "course"
            yield server_info
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def lab_page(browser, server):
    """A page that a module's tests share, because loading JupyterLab is slow."""
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        yield context.new_page()


@pytest.fixture
def open_lesson(lab_page, server):
    """`open_lesson("03_lda_from_scratch")` returns a page on which that lesson's kernel is idle."""
    page, token = lab_page, f"token={server['token']}"

    def open_lesson(name):
        path = f"notebooks/{name}.ipynb"
        page.set_viewport_size({"width": 1300, "height": 900})
        page.emulate_media(media="screen")
        if page.url.startswith(f"{server['url']}lab"):
            script = "path => void jupyterapp.commands.execute('docmanager:open', {path})"
            page.evaluate(script, path)
        else:
            page.goto(f"{server['url']}lab/tree/{path}?reset&{token}")
        page.wait_for_function(
            """path => {
                const session = window.jupyterapp?.shell.currentWidget?.sessionContext?.session;
                return session?.path === path && session.kernel?.status === 'idle';
            }""",
            arg=path,
        )
        return page

    yield open_lesson
    page.evaluate(CLOSE_DOCUMENTS_SCRIPT)
    for session in page.request.get(f"{server['url']}api/sessions?{token}").json():
        page.request.delete(f"{server['url']}api/sessions/{session['id']}?{token}")


@pytest.fixture(scope="session")
def locate_current_panel():
    """`locate_current_panel(page)` finds the current tab; `:visible` matches the others too."""

    def locate_panel(page):
        panel_id = page.evaluate("jupyterapp.shell.currentWidget.id")
        return page.locator(f'[id="{panel_id}"]')

    return locate_panel
