"""Makes every way of stopping a command a KeyboardInterrupt, so that its drafts are removed."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_RETRY_SECONDS = 0.05


@contextmanager
def as_keyboard_interrupt() -> Iterator[None]:
    """Raise KeyboardInterrupt after a signal, whatever compiled code made of the first one."""
    stopping = threading.Event()
    raised = threading.Event()

    def stop(number: int, frame: object) -> None:
        # A closed terminal sends its signal twice. The second must not cut the cleaning short.
        if number == signal.SIGINT or not raised.is_set():
            stopping.set()
            raised.set()
            raise KeyboardInterrupt

    def raise_again(lost: Any) -> None:
        """Python drops an exception that is raised in a callback, as while a kernel compiles."""
        if lost.exc_type is KeyboardInterrupt:
            raised.clear()
            retry = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, [signal.SIGTERM])
            retry.daemon = True
            retry.start()
        elif not stopping.is_set():
            earlier_hook(lost)

    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    # `nohup` and background jobs ignore some signals on purpose.
    earlier = {n: signal.signal(n, stop) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    earlier_hook, sys.unraisablehook = sys.unraisablehook, raise_again
    try:
        yield
    except Exception:
        if stopping.is_set():  # Numba, for one, turns the interrupt into a SystemError
            raise KeyboardInterrupt from None
        raise
    finally:
        raised.set()
        if not stopping.is_set():  # or else the process is ending, and has more to clean up
            sys.unraisablehook = earlier_hook
            for number, handler in earlier.items():
                signal.signal(number, handler)
