"""What one tracker said over a recording."""

from array import array

import numpy as np

from ..imaging.box import Box
from ..tracking.result import Result, State

_STATES = list(State)
_NUMBERS = "confidence", "state", "seconds", "trust"
_ROW = np.dtype([("frame", "d"), ("box", "d", 4), *((name, "d") for name in _NUMBERS)])


class Trace:
    """Results by frame number, packed so that hours of them take a few megabytes."""

    def __init__(self) -> None:
        self._values = array("d")

    def add(
        self, frame: int, result: Result, seconds: float = np.nan, trust: float = np.nan
    ) -> None:
        """`seconds` is the CPU time of the update, where there was one to measure."""
        state = _STATES.index(result.state)
        self._values.extend((frame, *result.box, result.confidence, state, seconds, trust))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, row: int) -> Result:
        _, box, confidence, state, *_ = self._rows[row].tolist()
        return Result(Box(*box.tolist()), confidence, _STATES[int(state)])

    @property
    def frames(self) -> np.ndarray:
        return self._rows["frame"].astype(int)

    @property
    def boxes(self) -> np.ndarray:
        return self._rows["box"].copy()

    @property
    def confidences(self) -> np.ndarray:
        return self._rows["confidence"].copy()

    @property
    def trust(self) -> np.ndarray:
        return self._rows["trust"].copy()

    @property
    def seconds(self) -> np.ndarray:
        """The CPU time of each update that was measured."""
        seconds = self._rows["seconds"]
        return seconds[~np.isnan(seconds)]

    def in_state(self, state: State) -> np.ndarray:
        return self._rows["state"] == _STATES.index(state)

    @property
    def _rows(self) -> np.ndarray:
        """A view, which is never handed out: the array cannot grow while one lives."""
        return np.frombuffer(self._values, _ROW)
