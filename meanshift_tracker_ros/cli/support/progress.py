"""Showing how far a command is, and stopping it early without losing its work."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from ..main import INTERRUPTED

if TYPE_CHECKING:
    from ...recordings.sources.recording import Recording

Item = TypeVar("Item")
# `timeout` and `ros2 launch` pass on a signal that the process has also heard itself.
_ECHO_SECONDS = 1.0


class Interruption:
    """While entered, a first Ctrl-C or SIGTERM only sets `asked`, so that files end whole."""

    asked = False

    def __enter__(self) -> Interruption:
        self._before = {
            number: signal.signal(number, self._hear) for number in (signal.SIGINT, signal.SIGTERM)
        }
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def frames(self, items: Iterable[Item], total: int | None) -> Iterator[Item]:
        """The items, behind a progress bar, until the user asks to stop."""
        with progress_bar(total=total, unit=" frames") as bar:
            for item in items:
                yield item
                bar.update()
                if self.asked:
                    return

    def cut_short(self, recording: Recording) -> bool:
        """Ctrl-C is how a webcam's stream ends, so its result is whole."""
        return self.asked and not recording.live

    @property
    def exit_code(self) -> int:
        return INTERRUPTED if self.asked else 0

    def _hear(self, *_: object) -> None:
        if not self.asked:
            self.asked, self._asked_at = True, time.monotonic()
        elif time.monotonic() - self._asked_at > _ECHO_SECONDS:
            raise KeyboardInterrupt


def progress_bar(**options: Any) -> Any:
    """A tqdm bar that shows on a terminal only, and leaves no line behind."""
    from tqdm import tqdm

    return tqdm(disable=None, leave=False, dynamic_ncols=True, **options)
