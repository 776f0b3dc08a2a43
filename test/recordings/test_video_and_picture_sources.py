import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.recordings.sources.moment import Moment
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording
from meanshift_tracker_ros.recordings.writers.video_writer import CODECS, VideoWriter

from support.footage import LENGTH, picture, write_bag, write_sequence, write_video


def read(source, **options):
    warnings = []
    with open_recording(source, warn=warnings.append, **options) as recording:
        return list(recording.frames()), warnings


@pytest.mark.parametrize("name", ["clip.mp4", "CLIP.AVI", "10:30 é.mkv"])
def test_a_video_gives_each_frame_with_its_time(name, tmp_path):
    frames, warnings = read(write_video(tmp_path / name))
    assert [each.image.stamp for each in frames] == [40_000_000 * at for at in range(LENGTH)]
    assert np.abs(frames[-1].frame.bgr().astype(int) - picture(LENGTH - 1)).mean() < 6
    assert not warnings


def test_a_given_frame_rate_overrides_the_videos_own(tmp_path):
    frames, warnings = read(write_video(tmp_path / "clip.avi"), fps=10)
    assert (frames[5].image.stamp, warnings) == (500_000_000, [])


def test_a_truncated_video_gives_what_it_has_and_says_so(tmp_path):
    video = write_video(tmp_path / "clip.avi")
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 2 // 3])
    frames, warnings = read(video)
    assert LENGTH // 2 <= len(frames) < LENGTH
    assert f"of {LENGTH} frames remain" in warnings[-1]


def test_frames_lost_in_the_middle_of_a_video_are_reported(tmp_path):
    video = write_video(tmp_path / "clip.mkv", 120)
    data = bytearray(video.read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    video.write_bytes(data)
    frames, warnings = read(video)
    assert frames[-1].image.stamp == 119 * 40_000_000
    assert f"has {len(frames)} frames where its length and rate give 120" in warnings[-1]


def test_pictures_come_in_natural_order_whatever_their_case(tmp_path):
    names = ["f1.PNG", "F2.jpg", "f9.JPEG", "f10.png", "F100.Bmp"]
    for name in names:
        cv2.imwrite(str(tmp_path / name), picture(0))
    for other in ("._f1.PNG", "Thumbs.db", "notes.txt"):
        (tmp_path / other).write_text("no picture")
    frames, warnings = read(tmp_path)
    assert ([each.image.file.name for each in frames], warnings) == (names, [])


def test_a_bad_picture_is_named_and_the_others_keep_their_numbers(tmp_path):
    (write_sequence(tmp_path) / "img" / "0003.png").write_bytes(b"")
    frames, (warning,) = read(tmp_path)
    assert [each.image.index for each in frames] == [0, 1, *range(3, LENGTH)]
    assert f"frame 2 is skipped: {tmp_path}/img/0003.png" in warning


@pytest.mark.parametrize(("text", "frame"), [("7", 7), ("0.1s", 3), ("0.5", 15), ("0:00.2", 6)])
def test_a_moment_is_a_frame_or_a_time(text, frame, tmp_path):
    with open_recording(write_sequence(tmp_path)) as recording:
        assert next(recording.frames(Moment.parse(text))).image.index == frame


def test_recordings_of_all_kinds_are_found_below_a_folder(tmp_path):
    (tmp_path / "day 2").mkdir()
    expected = [
        write_bag(tmp_path / "bag"),
        write_video(tmp_path / "day 2" / "clip.mp4"),
        write_sequence(tmp_path / "day 10"),
    ]
    cv2.imwrite(str(tmp_path / "overview.png"), picture(0))
    assert find_recordings(tmp_path) == expected
    assert [find_recordings(each) for each in expected] == [[each] for each in expected]


@pytest.mark.parametrize("suffix", CODECS)
def test_a_written_video_takes_odd_and_changing_sizes(suffix, tmp_path):
    with VideoWriter(tmp_path / f"out{suffix}", 1e9) as video:
        video.write(picture(0)[:99, :151])
        video.write(picture(1))
    frames, _ = read(tmp_path / f"out{suffix}")
    assert [each.frame.bgr().shape for each in frames] == [(100, 152, 3)] * 2


def test_a_webcam_gives_frames_until_it_fails(monkeypatch):
    class Camera:
        def __init__(self, device):
            self.left = [picture(0)] * device

        def read(self):
            return (True, self.left.pop()) if self.left else (False, None)

        isOpened = release = lambda self: True  # noqa: N815

    monkeypatch.setattr(cv2, "VideoCapture", Camera)
    frames, warnings = read("3")
    assert (len(frames), warnings) == (3, ["webcam 3 stopped after 3 frames"])
