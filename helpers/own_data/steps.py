"""Keep a notebook's results consistent with its settings, so that none is ever stale."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import display

from helpers.own_data.preparation import MissingLabelError
from helpers.own_data.text import format_p_columns

NOT_RUN_MESSAGE = (
    "An earlier step has not been run with these settings. Choose Run → Run All Cells."
)
SETTING_PATTERN = re.compile(r"(?m)^\s*([A-Z_]+)\s*=")
DATA_DIRECTORY = Path("../data")


class Steps:
    """`with step("data"):` deletes `data` and every later result before it runs its block.

    If a block fails, it shows why, and so does every later block that needs its result. A result
    that needs a missing label, or whose block is `optional` and fails, is None instead.
    """

    def __init__(self, variables: dict[str, Any], *result_names: str) -> None:
        self._variables, self._result_names = variables, result_names
        self._message, self._failed_name = NOT_RUN_MESSAGE, ""
        self.warnings: dict[str, str] = {}  # why each optional result is None
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._check_settings_cell)

    @contextmanager
    def __call__(self, result_name: str | None = None, optional: bool = False) -> Iterator[None]:
        if result_name:
            self._delete_results(result_name)
        if result_name == self._failed_name:
            self._message, self._failed_name = NOT_RUN_MESSAGE, ""
        try:
            yield
        except Exception as error:
            is_unlabelled = self._variables.get("LABEL", "") is None
            is_missing_label = is_unlabelled and getattr(error, "obj", "") is None
            undefined_name = str(error.name) if isinstance(error, NameError) else ""
            if isinstance(error, MissingLabelError) or is_missing_label:
                self._variables.update({result_name: None} if result_name else {})
                print("There is no label, so this step has nothing to do.")
            elif undefined_name in self._result_names or undefined_name.isupper():  # or a setting
                _show_alert(self._message)
            else:
                message = self._add_advice(str(error), result_name)
                if result_name and optional:
                    self._variables[result_name] = None
                    self.warnings[result_name] = f"There are no {result_name}. {message}"
                elif result_name:
                    self._message, self._failed_name = message, result_name
                _show_alert(message)
                if not isinstance(error, ValueError | OSError):
                    raise

    def _delete_results(self, first_name: str) -> None:
        for name in self._result_names[self._result_names.index(first_name) :]:
            self._variables.pop(name, None)
            self.warnings.pop(name, None)

    def _add_advice(self, message: str, result_name: str | None) -> str:
        """Return `message`, followed by what to type in the settings cell."""
        is_new_file = result_name == "predictions"
        setting_name = "NEW_ROWS" if is_new_file else "FILE"
        path = Path(str(self._variables.get(setting_name))).expanduser()
        if f"read {path.name}:" in message and not path.is_file():
            file_names = [file.name for file in DATA_DIRECTORY.glob("*.*")]
            for name in get_close_matches(path.name, file_names, n=1):
                return f'{message} Did you mean {setting_name} = "../data/{name}"?'
            assignment = f'{setting_name} = "../data/{path.name}"'
            return f"{message} Put it in the data folder, and set {assignment}."
        if match := re.search(r"\b(sheet|header|decimal|encoding)=", message):
            setting_name = match[1].upper()
            if is_new_file and f"NEW_{setting_name}" in self._variables:
                setting_name = f"NEW_{setting_name}"
            return f"{message} In the settings cell, {match[1]} is {setting_name}."
        return message

    def _check_settings_cell(self, execution: Any) -> None:
        # A hook sees even a settings cell that Python cannot parse.
        source = execution and execution.info.raw_cell or ""
        setting_counts = Counter(SETTING_PATTERN.findall(source))
        if "FILE" not in setting_counts:
            return
        self._delete_results(self._result_names[0])
        self._message, self._failed_name = NOT_RUN_MESSAGE, ""
        duplicate_names = [name for name, count in setting_counts.items() if count > 1]
        if error := execution.error_before_exec or execution.error_in_exec:
            self._message = (
                f"The settings cell has a mistake: {error}. Names go in quotes, and a path uses /, "
                'as in FILE = "../data/mine.csv" and LABEL = "Species".'
            )
        elif duplicate_names:
            name = duplicate_names[0]
            self._message = f"The settings cell sets {name} twice. Delete one of the lines."
        else:
            return
        self._variables.pop("FILE", None)
        _show_alert(self._message)


def _show_alert(text: str) -> None:
    style = "border-left:4px solid #D55E00;background:#D55E0022;padding:.6em 1em"
    opening_tag = f'<div role="alert" class="tex2jax_ignore mathjax_ignore" style="{style}">'
    html = f"{opening_tag}<b>Stopped.</b> {escape(text)}</div>"
    display({"text/html": html, "text/plain": f"Stopped. {text}"}, raw=True)


def say(*sentences: str) -> None:
    """Show each line as a paragraph. Unlike `print`, it never needs a scroll bar."""
    if lines := [line for sentence in sentences for line in str(sentence).splitlines()]:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
        html = f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}</div>'
        display({"text/html": html, "text/plain": "\n".join(lines)}, raw=True)


def tabulate(table: pd.DataFrame, most: int = 10) -> None:
    """Show the first `most` rows of `table`, to three decimals."""
    with pd.option_context("display.float_format", "{:z.3f}".format):
        display(format_p_columns(pd.DataFrame(table.head(most))))
    if len(table) > most:
        print(f"The first {most} of {len(table):,} rows.")
