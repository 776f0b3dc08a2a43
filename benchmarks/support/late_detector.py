"""True boxes played as a slow, late detector that also reports decoys."""

from collections import deque
from collections.abc import Iterator
from time import process_time

import numpy as np

from meanshift_tracker_ros.evaluation.trace import Trace
from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.imaging.frame import Frame
from meanshift_tracker_ros.imaging.messages import NANOSECONDS
from meanshift_tracker_ros.targeting.pipeline import Pipeline
from meanshift_tracker_ros.targeting.requests import BoxRequest, Detection, DetectionsRequest

from .footage import Sequence

FRAME_PERIOD = NANOSECONDS // 30
DECOYS = 2


def run_with_detector(
    pipeline: Pipeline, sequence: Sequence, every: int = 15, late: int = 9, seed: int = 0
) -> Trace:
    """One pass from the first true box. The counts are frames, by default 2 Hz and 300 ms."""
    rng, trace = np.random.default_rng(seed), Trace()
    under_way: deque[tuple[int, DetectionsRequest]] = deque()
    pipeline.request(BoxRequest(sequence.first_box))
    for index, frame in enumerate(map(Frame.of, sequence.frames)):
        stamp = (index + 1) * FRAME_PERIOD
        if index % every == 0:
            truth = sequence.labels.get(index)
            boxes = [*_decoys(truth or sequence.first_box, frame.bounds, rng), truth]
            found = tuple(Detection(box, 0.9, ("thing",)) for box in boxes if box)
            under_way.append((index + late, DetectionsRequest(found, stamp)))
        began = process_time()
        result = pipeline.process(frame, stamp)
        while under_way and under_way[0][0] <= index:
            pipeline.request(under_way.popleft()[1])
        trace.add(index, result, process_time() - began)
    return trace


def _decoys(target: Box, view: Box, rng: np.random.Generator) -> Iterator[Box]:
    """Boxes of the target's class, score and rough size, anywhere but on it."""
    for x, y, size in rng.uniform((0, 0, 0.7), (view.w, view.h, 1.4), (DECOYS, 3)).tolist():
        decoy = Box.around((x, y), size * target.w, size * target.h).intersection(view)
        if decoy.iou(target) < 0.2:
            yield decoy
