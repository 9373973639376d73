"""Runs tasks on a Dask cluster, which has no time limit of its own for them."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from searchengine.errors import SearchEngineError

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 30
_MAX_WAITS = 3
"""A task may wait this many times its time limit for a worker to take it."""


class Cluster:
    def __init__(self, address: str, seconds: float) -> None:
        """`seconds` is a task's time limit."""
        try:
            from distributed import Client, KilledWorker
        except ImportError as error:
            raise SearchEngineError(
                "--scheduler needs the `cluster` extra to be installed."
            ) from error
        self._address, self._seconds = address, seconds
        self.death: type[Exception] = KilledWorker
        self._client: Any = None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            self.threads: int = sum(self._client.nthreads().values())
        except (OSError, ValueError) as error:
            self.close()
            raise SearchEngineError(
                f"No Dask scheduler with a worker answers at {address}."
            ) from error

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._noticing_loss():
            # Bound in, so that Dask does not take tuples among the arguments for tasks of its own.
            return self._client.submit(lambda: function(*arguments), pure=False)

    def result(self, future: Any) -> Any:
        """Raises `TimeoutError` if the task hangs, having restarted its worker if it can."""
        was_running = False
        with self._noticing_loss():
            for _ in range(2 * _MAX_WAITS):
                with suppress(TimeoutError):
                    return future.result(timeout=self._seconds / 2)
                # A task that has only been queued, behind one that hangs, is not to blame.
                hung = list(self._client.call_stack(keys=[future.key]))
                if hung and was_running:
                    future.cancel()
                    with suppress(ValueError):  # a worker that has no nanny to start it again
                        self._client.restart_workers(hung, raise_for_error=False)
                    break
                was_running = bool(hung)
            else:
                raise SearchEngineError(
                    f"No worker of the Dask scheduler at {self._address} takes tasks any more; "
                    "what was read is kept, and the next run resumes."
                )
        raise TimeoutError

    def close(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.close(timeout=_CONNECT_SECONDS)

    @contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        from distributed.comm.core import CommClosedError

        try:
            yield
        except Exception as error:  # Dask has no one type for it.
            is_cut_off = isinstance(error, CancelledError | CommClosedError)
            if not is_cut_off and self._client.status == "running":
                raise
            raise SearchEngineError(
                f"The Dask scheduler at {self._address} stopped answering; what was read is kept, "
                "and the next run resumes."
            ) from error
