"""Running tasks on several cores, behind one progress bar."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from ...evaluation.assessment import Progress
from ...imaging.memory import OUT_OF_MEMORY, is_out_of_memory
from ...nodes.support.process import tune_for_frames
from ..main import INTERRUPTED
from .progress import Interruption, progress_bar

Outcome = TypeVar("Outcome")
Task = Callable[[Progress], Outcome]

_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
_GRACE_SECONDS = 2.0
# In each worker: the share done of each task, and the flag that stops them.
_shared: dict[str, Any] = {}


def run_tasks(
    tasks: Sequence[Task[Outcome]], jobs: int, interruption: Interruption, title: str
) -> list[Outcome | Exception | None]:
    """Each task's result, the exception that ended it, or None if it was not begun."""
    context = multiprocessing.get_context("spawn")
    shares, stop = context.RawArray("d", len(tasks)), context.RawValue("b", interruption.asked)
    workers = min(jobs, len(tasks))
    pool: Executor
    if workers > 1:
        pool = ProcessPoolExecutor(workers, context, _set_up_worker, (shares, stop))
    else:
        pool = ThreadPoolExecutor(1, initializer=_set_up_worker, initargs=(shares, stop))
    with pool, progress_bar(total=len(tasks), desc=title, bar_format=_BAR) as bar:
        # Workers inherit the mask, so only this process hears Ctrl-C, even while they start.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            futures = [pool.submit(_run, task, number) for number, task in enumerate(tasks)]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            while wait(futures, timeout=0.1).not_done:
                stop.value = interruption.asked
                bar.update(min(sum(shares), len(tasks)) - bar.n)
        except KeyboardInterrupt:
            stop.value = True
            if wait(futures, timeout=_GRACE_SECONDS).not_done:
                _abandon()
            raise
    return [_outcome(each) for each in futures]


def _abandon() -> None:
    """Python would wait for ever for a task that is stuck inside a library."""
    for worker in multiprocessing.active_children():
        worker.kill()
    os._exit(INTERRUPTED)


def _outcome(future: Any) -> Any:
    if isinstance(error := future.exception(), BrokenProcessPool):
        return ValueError("a worker process died, perhaps out of memory; try fewer --jobs")
    if is_out_of_memory(error):
        return ValueError(OUT_OF_MEMORY)
    return error or future.result()


def _set_up_worker(shares: Any, stop: Any) -> None:
    tune_for_frames()  # one thread, whose CPU time is then the whole cost of an update
    _shared.update(shares=shares, stop=stop)


def _run(task: Task[Outcome], number: int) -> Outcome | None:
    def progress(share: float) -> bool:
        _shared["shares"][number] = share
        return not _shared["stop"].value

    try:
        return task(progress) if progress(0.0) else None
    finally:
        progress(1.0)
