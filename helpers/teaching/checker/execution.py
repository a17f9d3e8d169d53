"""Call a learner's function with a timeout and a limit on its printed output.

The timeout uses `sys.monitoring`, because Pyodide has neither threads nor signals. It acts between
the learner's own statements, so it cannot interrupt a single long call into a library.
"""

import contextlib
import copy
import inspect
import io
import numbers
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, TextIO

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Namespace = dict[str, Any]

TIMEOUT_SECONDS = 5.0  # CPU time plus requested sleep: neither grows when the machine is busy.
WALL_TIMEOUT_SECONDS = 60.0  # For a loop that blocks on anything other than `time.sleep`.
MAX_OUTPUT_LENGTH = 10_000
MAX_OUTPUT_LINE_COUNT = 500

get_cpu_seconds = getattr(time, "thread_time", time.process_time)  # Pyodide has only the latter.


class ExecutionTimeout(BaseException):
    """Derives from `BaseException`, so that `except Exception` does not catch it."""


class _Timeout:
    """Raises `ExecutionTimeout` in code whose globals are `namespace`, once the time is used up.

    It raises again at every later call and jump, so a bare `except:` cannot keep a loop running.
    """

    def __init__(self, namespace: Namespace | None, seconds: float) -> None:
        self.has_expired = False
        self._namespace, self._seconds = namespace, seconds
        self._thread_id = threading.get_ident()
        self._monitored_code: set[CodeType] = set()
        self._reset_clocks()

    def __enter__(self) -> None:
        monitoring, events = sys.monitoring, sys.monitoring.events
        # The lowest identifiers are reserved for debuggers, coverage and profilers.
        self._tool_id = max(index for index in range(6) if monitoring.get_tool(index) is None)
        monitoring.use_tool_id(self._tool_id, __name__)
        monitoring.register_callback(self._tool_id, events.PY_START, self._handle_start)
        monitoring.register_callback(self._tool_id, events.CALL, self._handle_call)
        monitoring.register_callback(self._tool_id, events.JUMP, self._check_clocks)
        monitoring.set_events(self._tool_id, events.PY_START)

    def __exit__(self, *_exception_info: object) -> None:
        for code in self._monitored_code:
            sys.monitoring.set_local_events(self._tool_id, code, 0)
        sys.monitoring.free_tool_id(self._tool_id)

    def _reset_clocks(self) -> None:
        self._cpu_deadline = get_cpu_seconds() + self._seconds
        self._wall_deadline = time.monotonic() + max(WALL_TIMEOUT_SECONDS, self._seconds)
        self._module_count = len(sys.modules)

    def _handle_start(self, code: CodeType, _offset: int) -> None:
        if sys._getframe(1).f_globals is self._namespace:
            self._monitored_code.add(code)
            events = sys.monitoring.events
            sys.monitoring.set_local_events(self._tool_id, code, events.CALL | events.JUMP)

    def _handle_call(self, _code: CodeType, _offset: int, callee: object, argument: Any) -> None:
        is_sleep = callee is time.sleep and isinstance(argument, numbers.Real)
        self._check_clocks(sleep_seconds=argument if is_sleep else 0)

    def _check_clocks(self, *_event: object, sleep_seconds: float = 0) -> None:
        if threading.get_ident() != self._thread_id:
            return
        if len(sys.modules) > self._module_count:  # A library's first import can take seconds.
            self._reset_clocks()
        self._cpu_deadline -= sleep_seconds
        if get_cpu_seconds() > self._cpu_deadline or time.monotonic() > self._wall_deadline:
            self.has_expired = True
        if self.has_expired:
            raise ExecutionTimeout


class _TruncatedStream:
    """Forwards text to `stream` up to the output limits, and counts the characters beyond them."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._written_text, self.omitted_count = stream, "", 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        retained_text = ""
        if not self.omitted_count:
            lines = (self._written_text + text)[:MAX_OUTPUT_LENGTH].splitlines(keepends=True)
            retained_text = "".join(lines[:MAX_OUTPUT_LINE_COUNT]).removeprefix(self._written_text)
            self._stream.write(retained_text)
            self._written_text += retained_text
        self.omitted_count += len(text) - len(retained_text)
        return len(text)


@contextlib.contextmanager
def _limit_output() -> Iterator[None]:
    stdout: Any = _TruncatedStream(sys.stdout)
    stderr: Any = _TruncatedStream(sys.stderr)
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        yield
    if omitted_count := stdout.omitted_count + stderr.omitted_count:
        print(f"\n... and {omitted_count:,} more characters")


def get_namespace(function: Function) -> Namespace | None:
    """Return the globals of `function`, which identify the frames of the learner's own code."""
    return getattr(inspect.unwrap(function), "__globals__", None)


def call_with_timeout(
    function: Function,
    arguments: Arguments,
    timeout_seconds: float | None = None,
    namespace: Namespace | None = None,
) -> Any:
    """Return `function(*arguments)`, or the exception that it raises, or an `ExecutionTimeout`.

    namespace: the globals of the learner's code, if `function` only calls that code.
    """
    timeout = _Timeout(namespace or get_namespace(function), timeout_seconds or TIMEOUT_SECONDS)
    with _limit_output(), timeout:
        try:
            result = function(*arguments)
        except (Exception, SystemExit, ExecutionTimeout) as error:
            result = error
    if timeout.has_expired:
        return ExecutionTimeout()
    if isinstance(result, list) and "[...]" in repr(result):  # `np.asarray` would not terminate.
        return ValueError("the returned list contains itself")
    return result


def call_silently(
    function: Function,
    arguments: Arguments,
    timeout_seconds: float | None = None,
    namespace: Namespace | None = None,
) -> Any:
    """Like `call_with_timeout`, on a copy of `arguments`, and discarding what is printed."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return call_with_timeout(function, copy.deepcopy(arguments), timeout_seconds, namespace)


def call_trusted(function: Function, arguments: Arguments) -> Any:
    """Return the result or exception of the course's own `function`, on a copy of `arguments`."""
    try:
        return function(*copy.deepcopy(arguments))
    except Exception as error:
        return error


def is_satisfied(predicate: Callable[..., Any], *arguments: Any) -> bool:
    """Return `predicate(*arguments)`, or False if it raises: a learner can return any type."""
    try:
        return bool(predicate(*arguments))
    except Exception:
        return False
