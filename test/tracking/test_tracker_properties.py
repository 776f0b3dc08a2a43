"""What holds for every method, whatever the frames and the box."""

import math
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st

from meanshift_tracker_ros import Box, Tracker
from meanshift_tracker_ros.imaging.box import is_normalised
from meanshift_tracker_ros.tracking.tracker import NothingToTrack

from support.scenes import box_of, picture, walk

pytestmark = [
    pytest.mark.parametrize("method", ["adaptive", "classic", "ratio"]),
    pytest.mark.filterwarnings("error"),
]

sides = st.sampled_from([2, 3, 17, 64, 200])
# As shares of the frame: tiny, thin, partly outside, and frame-sized or larger.
lengths = st.sampled_from([0.001, 0.02, 0.3, 1.0, 1.7])
corners = st.sampled_from([-0.0005, 0.0, 0.4, 0.97])


@st.composite
def footage(draw):
    """Noise, flat and drifting frames, in colour and grey, that may change size."""
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    frames = [rng.integers(0, 256, (draw(sides), draw(sides), 3), np.uint8)]
    changes = {
        "same": lambda last: last,
        "drift": lambda last: np.roll(last, (2, 3), (0, 1)),
        "noise": lambda last: rng.integers(0, 256, last.shape, np.uint8),
        "black": np.zeros_like,
        "white": lambda last: np.full_like(last, 255),
        "grey": lambda last: np.atleast_3d(last)[..., 0],
        "resized": lambda last: rng.integers(0, 256, (draw(sides), draw(sides), 3), np.uint8),
    }
    for name in draw(st.lists(st.sampled_from(list(changes)), min_size=3, max_size=10)):
        frames.append(changes[name](frames[-1]))
    return frames[1:]


def assert_sound(result, frame):
    height, width = frame.shape[:2]
    assert all(type(value) is float and math.isfinite(value) for value in result.box)
    assert 0 < result.box.w <= 4 * width
    assert 0 < result.box.h <= 4 * height
    assert result.box.intersection(Box(-1, -1, width + 2, height + 2)).area > 0
    assert 0 <= result.confidence <= 1


@given(footage(), corners, corners, lengths, lengths, st.sampled_from([2, 16, 24]))
def test_results_are_finite_and_bounded(method, frames, x, y, w, h, bins):
    height, width = frames[0].shape[:2]
    tracker, box = Tracker(method=method, bins=bins), Box(x, y, w, h).rescaled(width, height)
    assume(not is_normalised(box))
    try:
        tracker.init(frames[0], box)
    except NothingToTrack:
        reject()
    for frame in frames[1:]:
        assert_sound(tracker.update(frame), frame)
        weights = tracker.colour_weights(frame)
        assert weights.shape == (bins**3,)
        assert 0 <= weights.min() <= weights.max() <= 1


@given(footage(), corners, lengths, lengths)
def test_corrections_and_giving_up_leave_it_sound(method, frames, corner, w, h):
    tracker = Tracker(method=method)
    tracker.init(walk(0), box_of(0))
    for index, frame in enumerate(frames):
        box = Box(corner, corner, w, h).rescaled(*frame.shape[1::-1])
        assume(not is_normalised(box))
        tracker.recognises(frame, box)
        assert_sound(tracker.correct(frame, box), frame)
        if index % 2:
            assert tracker.give_up().state == "lost"
        assert_sound(tracker.update(frame), frame)


def frames_with_an_absence():
    return [picture() if 20 <= index < 30 else walk(index) for index in range(45)]


def track(method):
    tracker = Tracker(method=method)
    tracker.init(walk(0), box_of(0))
    return [tracker.update(frame) for frame in frames_with_an_absence()]


@pytest.mark.parametrize("threads", ["1", "4"])
def test_another_process_gives_the_same_track_to_the_last_digit(method, threads):
    here = Path(__file__)
    paths = os.pathsep.join(map(str, here.parents[:3]))
    printed = subprocess.run(
        [sys.executable, "-c", f"from {here.stem} import track; print(track({method!r}))"],
        env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": threads},
        capture_output=True,
        text=True,
        check=True,
    )
    assert printed.stdout.strip() == str(track(method))


def test_memory_stays_flat_through_losses(method):
    frames, tracker, held = frames_with_an_absence(), Tracker(method=method), []
    tracker.init(walk(0), box_of(0))
    tracemalloc.start()
    try:
        for _ in range(8):
            for frame in frames + frames[::-1]:
                tracker.update(frame)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    # A search leaves kernels behind for a while, so some rounds end higher.
    assert min(held[5:]) < max(held[:3]) + 100_000


def test_it_keeps_nothing_of_a_buffer_that_the_camera_reuses(method):
    buffer, tracker = walk(0), Tracker(method=method)
    tracker.init(buffer, box_of(0))
    results = []
    for frame in frames_with_an_absence():
        buffer[:] = frame
        results.append(tracker.update(buffer))
    assert results == track(method)
