import struct

import cv2
import numpy as np
import pytest

from meanshift_tracker_ros.recordings.sources.container import condition_of, presentation_of
from meanshift_tracker_ros.recordings.sources.moment import Moment
from meanshift_tracker_ros.recordings.sources.opening import find_recordings, open_recording
from meanshift_tracker_ros.recordings.writers.video_writer import CODECS, VideoWriter

from support.footage import LENGTH, picture, write_bag, write_sequence, write_video


def read(source, **options):
    warnings = []
    with open_recording(source, warn=warnings.append, **options) as recording:
        return list(recording.frames()), warnings


@pytest.mark.parametrize(
    "name", ["clip.mp4", "CLIP.AVI", "10:30 é.mkv", "%03d.mp4", "caf\udce9.mp4"]
)
def test_a_video_gives_each_frame_with_its_time(name, tmp_path):
    frames, warnings = read(write_video(tmp_path / f"a{name[-4:]}").rename(tmp_path / name))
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


def patched(video, name, offset, layout, *values):
    """The file with `values` written at `offset` from the name of one of its elements."""
    data = bytearray(video.read_bytes())
    struct.pack_into(layout, data, data.rindex(name) + len(name) + offset, *values)
    video.write_bytes(data)
    return video


def test_an_mp4_that_was_trimmed_without_encoding_is_whole(tmp_path):
    # As `ffmpeg -ss 0.2 -c copy` writes: the edit list hides the first 5 frames.
    video = write_video(tmp_path / "clip.mp4")
    patched(video, b"elst", 8, ">Ii", (LENGTH - 5) * 40, 5 * 512)
    warnings = []
    with open_recording(video, warn=warnings.append) as recording:
        frames = list(recording.frames())
    assert (len(frames), recording.frame_count) == (LENGTH - 5, LENGTH - 5)
    assert np.abs(frames[0].frame.bgr().astype(int) - picture(5)).mean() < 6
    assert not warnings


@pytest.mark.parametrize(
    ("name", "longer"),
    [("clip.mkv", (b"\x44\x89\x88", 0, ">d", 5000.0)), ("clip.avi", (b"strh", 36, "<I", 125))],
)
def test_a_video_with_longer_sound_or_dropped_frames_is_whole(name, longer, tmp_path):
    warnings = []
    with open_recording(patched(write_video(tmp_path / name), *longer), warn=warnings.append) as it:
        assert (len(list(it.frames())), it.frame_count, warnings) == (LENGTH, 125, [])


def test_a_video_that_gives_nothing_is_called_truncated_only_if_it_is(tmp_path):
    whole = write_video(tmp_path / "clip.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ValueError, match="truncated before its index"):
        read(tmp_path / "cut.mp4")
    (tmp_path / "new.mp4").write_bytes(whole.replace(b"mp4v", b"zzzz").replace(b"esds", b"free"))
    with pytest.raises(ValueError, match=r"no video that OpenCV .* decodes: convert it"):
        read(tmp_path / "new.mp4")


SHOWN_BY_MATRIX = {
    (0, 1, -1, 0): lambda image: np.rot90(image, -1),
    (0, -1, 1, 0): np.rot90,
    (-1, 0, 0, -1): lambda image: np.rot90(image, 2),
    (-1, 0, 0, 1): np.fliplr,
    (1, 0, 0, -1): np.flipud,
    (0, 1, 1, 0): lambda image: image.swapaxes(0, 1),
    (0, -1, -1, 0): lambda image: np.rot90(image, 2).swapaxes(0, 1),
}


@pytest.mark.parametrize(("header", "offset"), [(b"tkhd", 40), (b"mvhd", 36)])
@pytest.mark.parametrize("matrix", SHOWN_BY_MATRIX)
def test_an_mp4s_display_matrix_is_applied(matrix, header, offset, tmp_path):
    video = write_video(tmp_path / "clip.mp4", 2)
    stored = read(video)[0][0].frame.bgr()
    patched(video, header, offset, ">2i4x2i", *(65536 * each for each in matrix))
    assert np.array_equal(read(video)[0][0].frame.bgr(), SHOWN_BY_MATRIX[matrix](stored))


@pytest.mark.parametrize(
    ("yaw", "roll", "matrix"),
    [(0, 90, [0, -1, 1, 0]), (180, 0, [-1, 0, 0, 1]), (180, 90, [0, 1, 1, 0])],
)
def test_a_matroska_files_pose_is_its_display_matrix(yaw, roll, matrix, tmp_path):
    content = b"\x76\x73\x88" + struct.pack(">d", yaw) + b"\x76\x75\x84" + struct.pack(">f", roll)
    for parent in "7670", "e0", "ae", "1654ae6b", "18538067":
        content = bytes.fromhex(parent) + bytes([0x80 + len(content)]) + content
    (tmp_path / "clip.mkv").write_bytes(bytes.fromhex("1a45dfa380") + content)
    assert presentation_of(tmp_path / "clip.mkv").matrix.ravel() == pytest.approx(matrix)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_container_with_any_damage_is_read_or_judged(suffix, tmp_path):
    whole, random = write_video(tmp_path / f"a{suffix}", 2).read_bytes(), np.random.default_rng(0)
    conditions = set()
    for _ in range(300):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(-900, 900, 8)] = random.choice([0, 1, 128, 255], 8)
        (tmp_path / "b").write_bytes(data)
        assert presentation_of(tmp_path / "b").matrix.shape == (2, 2)
        conditions.add(condition_of(tmp_path / "b"))
    assert {"whole", "truncated"} <= conditions


def test_a_folder_of_thermal_pictures_keeps_its_levels(tmp_path):
    room = picture(0)[..., 2].astype(np.uint16) * 5 + 29000
    cv2.imwrite(str(tmp_path / "0.png"), room)
    room[:, 80:] = 50000
    cv2.imwrite(str(tmp_path / "1.png"), room)
    before, after = (each.frame.bgr()[:, :80] for each in read(tmp_path)[0])
    assert np.ptp(before) > 200
    assert np.array_equal(before, after)


def test_a_thermal_video_has_its_16_bits_or_a_warning_that_opencv_lacks_them(tmp_path):
    room = picture(0)[..., 2].astype("<u2") * 5 + 29000
    header = b"YUV4MPEG2 W160 H120 F25:1 Cmono16\n"
    (tmp_path / "clip.y4m").write_bytes(header + (b"FRAME\n" + room.tobytes()) * 3)
    frames, warnings = read(tmp_path / "clip.y4m")
    is_full = np.ptp(frames[0].frame.bgr()) > 200
    assert is_full != any("only the top 8" in each for each in warnings)
    assert is_full or cv2.__version__.startswith("4.")


def test_a_video_of_16_bit_colour_gets_a_warning_with_the_cure(tmp_path):
    header = b"YUV4MPEG2 W16 H12 F25:1 C444p16\n"
    (tmp_path / "clip.y4m").write_bytes(header + (b"FRAME\n" + bytes(16 * 12 * 6)) * 3)
    assert "save its frames as PNG" in read(tmp_path / "clip.y4m")[1][0]


@pytest.mark.parametrize(("rate", "stamp", "warned"), [("25", 40e6, 0), ("fast", 33333333, 1)])
def test_a_motchallenge_sequence_has_the_rate_that_it_states(rate, stamp, warned, tmp_path):
    (write_sequence(tmp_path) / "img").rename(tmp_path / "img1")
    (tmp_path / "seqinfo.ini").write_text(f"[Sequence]\r\nname=100%\r\nframeRate={rate}\r\n")
    frames, warnings = read(tmp_path)
    assert (frames[1].image.stamp, len(warnings)) == (stamp, warned)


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
    with open_recording(tmp_path / "day 2") as only_one:
        assert only_one.path == expected[1]
    (tmp_path / "overview.png").unlink()
    with pytest.raises(ValueError, match="folder of recordings; name one: bag, "):
        open_recording(tmp_path)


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
