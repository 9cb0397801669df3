"""Ending a command in good order when the system tells it to stop."""

from __future__ import annotations

import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NoReturn

# Each of these ends a process on the spot unless it is handled. A system has only some of them.
FATAL = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGXCPU", "SIGALRM", "SIGUSR1", "SIGUSR2")


@contextmanager
def unwinding(leave: Collection[str] = ()) -> Iterator[None]:
    """Turn each fatal signal but those in `leave` into `SystemExit`, so that a half-written file is cleared away.

    A signal that is already handled or ignored, as SIGHUP is under `nohup`, stays so.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()
    known = [getattr(signal, name) for name in FATAL if hasattr(signal, name) and name not in leave]
    taken = [number for number in known if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, _: object) -> NoReturn:
        for each in taken:  # a closing terminal sends SIGHUP twice, and the second must not cut the clearing short
            signal.signal(each, lambda *_: None)
        raise SystemExit(128 + number)

    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
