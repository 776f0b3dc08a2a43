import zipfile

import pytest

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.recordings.labels.boxes import as_labels
from meanshift_tracker_ros.recordings.labels.files import FileOptions
from meanshift_tracker_ros.recordings.labels.ground_truth import TruthOptions, read_truth
from meanshift_tracker_ros.recordings.sources.opening import open_recording

from support import footage
from support.footage import LENGTH, PERIOD, images, polygons, true_box, write_bag, write_sequence

SPARSE = {2: true_box(2), 5: None, 9: true_box(9)}


def labels_of(path, warn=pytest.fail, origin=None, first_frame=None, **options):
    with open_recording(path, warn=warn) as recording:
        reading = FileOptions(origin, first_frame)
        truth = read_truth(recording, TruthOptions(reading=reading, **options))
    return truth and as_labels(truth.objects)


@pytest.mark.parametrize("skew", [0, PERIOD // 3, -PERIOD // 3])
def test_a_topic_is_matched_by_stamp_however_late_it_came(skew, tmp_path):
    records = images() + polygons("/ground_truth", SPARSE, late=7 * PERIOD, skew=skew)
    assert labels_of(write_bag(tmp_path / "bag", records)) == SPARSE


def test_the_label_of_a_dropped_image_goes_to_no_other(tmp_path):
    records, warnings = images([0, 1, 2, 3, 4, 6, 7, 8, 9]) + polygons("/gt", SPARSE), []
    labels = labels_of(write_bag(tmp_path / "bag", records), warnings.append)
    assert labels == {2: true_box(2), 8: true_box(9)}
    assert warnings == ["1 of 3 messages on /gt match no image"]


def test_repeated_stamps_are_told_apart_by_arrival(tmp_path):
    first = images(range(4)) + polygons("/gt", {1: true_box(1)})
    second = images(range(4)) + polygons("/gt", {1: None})
    records = first + [(topic, time + 4 * PERIOD, content) for topic, time, content in second]
    assert labels_of(write_bag(tmp_path / "bag", records)) == {1: true_box(1), 5: None}


def test_stamps_from_another_clock_are_refused(tmp_path):
    records = images() + polygons("/gt", SPARSE, skew=-(10**18))
    with pytest.raises(ValueError, match="no stamp on /gt"):
        labels_of(write_bag(tmp_path / "bag", records))


def test_one_of_several_detected_objects_must_be_chosen(tmp_path):
    other = Box(100, 10, 20, 20)
    seen = [
        footage.detections("/people", 0, bob=other, ann=true_box(0)),
        footage.detections("/people", 1, bob=other),
    ]
    bag = write_bag(tmp_path / "bag", images() + seen)
    assert labels_of(bag) is None
    with pytest.raises(ValueError, match="--truth-id from: bob, ann"):
        labels_of(bag, source="/people")
    assert labels_of(bag, source="people", object_id="ann") == {0: true_box(0), 1: None}


def test_a_file_that_covers_only_some_frames_needs_its_start(tmp_path):
    (write_sequence(tmp_path) / "groundtruth_rect.txt").write_text("1,2,3,4\n")
    with pytest.raises(ValueError, match=f"1 boxes for {LENGTH} frames; --truth-start"):
        labels_of(tmp_path)
    assert labels_of(tmp_path, first_frame=5, origin=1) == {5: Box(0, 1, 3, 4)}


def test_a_csv_that_counts_frames_from_one_is_refused(tmp_path):
    (file := tmp_path / "labels.csv").write_text(f"frame,x,y,w,h\n1,1,2,3,4\n{LENGTH},1,2,3,4\n")
    with pytest.raises(ValueError, match="count from 0"):
        labels_of(write_sequence(tmp_path), source=str(file))


@pytest.mark.parametrize("text", ["0.2,0.3,0.1,0.4\n" * LENGTH, "frame,x,y,w,h\n3,0,0.5,1,0.5\n"])
def test_normalised_labels_are_refused(text, tmp_path):
    (write_sequence(tmp_path) / "groundtruth_rect.txt").write_text(text)
    with pytest.raises(ValueError, match="looks normalised"):
        labels_of(tmp_path)


def test_two_annotated_targets_need_a_choice(tmp_path):
    (write_sequence(tmp_path) / "groundtruth_rect.2.txt").write_text("1,2,3,4\n")
    with pytest.raises(ValueError, match="several ground truths"):
        labels_of(tmp_path)


def test_a_video_takes_only_the_truth_that_is_its_own(tmp_path):
    one = footage.write_video(tmp_path / "one.avi", 1)
    (tmp_path / "groundtruth.txt").write_text("1,2,3,4\n")
    assert labels_of(one) == {0: Box(1, 2, 3, 4)}
    two = footage.write_video(tmp_path / "two.mp4", 1)
    (tmp_path / "two.groundtruth.csv").write_text("frame,x,y,w,h\n0,5,6,7,8\n")
    assert (labels_of(one), labels_of(two)) == (None, {0: Box(5, 6, 7, 8)})


@pytest.mark.parametrize("line", ["1,2,-3,4", "1,nan,3,4", "1,2,1e99,4", "5,0,9,inf,9,9,5,9"])
def test_one_impossible_box_is_a_warning_and_many_are_another_format(line, tmp_path):
    file, warnings = write_sequence(tmp_path) / "groundtruth_rect.txt", []
    file.write_text(f"1,2,3,4\n{line}\n" + "1,2,3,4\n" * (LENGTH - 2))
    assert sorted(labels_of(tmp_path, warnings.append)) == [0, *range(2, LENGTH)]
    assert len(warnings) == 1 and "frame 1 has the impossible box" in warnings[0]
    file.write_text(f"{line}\n" * LENGTH)
    with pytest.raises(ValueError, match="most are like it"):
        labels_of(tmp_path)


@pytest.mark.parametrize(
    ("name", "separator"),
    [("full_occlusion.txt", ","), ("out_of_view.txt", ","), ("absence.label", "\n")],
)
def test_an_absence_file_overrules_a_stale_box(name, separator, tmp_path):
    flags = write_sequence(tmp_path) / name
    flags.write_text(separator.join(str(int(frame in (3, 4))) for frame in range(LENGTH)) + "\n")
    assert [frame for frame, box in labels_of(tmp_path).items() if not box] == [3, 4]
    flags.write_text("0,1")
    with pytest.raises(ValueError, match=f"{name} must hold a 0 or 1 for each of the {LENGTH}"):
        labels_of(tmp_path)


@pytest.mark.parametrize(
    "ending", ["", ",1", ",1,1", ",1,1,0.5", ",1,-1,-1,-1", ",1,-4.1554,-7.3591,0"]
)
def test_motchallenge_counts_frames_and_pixels_from_one(ending, tmp_path):
    (write_sequence(tmp_path) / "gt").mkdir()
    rows = "1,7,11,21,30,40", "1,8,91,21,30,40", "3,7,12,21,30,40"
    (tmp_path / "gt" / "gt.txt").write_text("".join(f"{row}{ending}\n" for row in rows))
    seen = {0: Box(10, 20, 30, 40), 2: Box(11, 20, 30, 40)}
    assert labels_of(tmp_path, object_id="7") == dict.fromkeys(range(LENGTH)) | seen
    assert labels_of(tmp_path)[0] == true_box(0)
    with pytest.raises(ValueError, match="no object is '9'; choose a --truth-id from: 7, 8"):
        labels_of(tmp_path, object_id="9")


def test_motchallenges_ignored_rows_and_other_classes_are_no_truth(tmp_path):
    rows = "1,1,11,21,30,40,1,1,1\n1,2,51,21,30,40,0,1,1\n1,3,91,21,30,40,1,7,1\n"
    (file := write_sequence(tmp_path) / "gt.txt").write_text(rows)
    assert labels_of(tmp_path, source=str(file))[0] == Box(10, 20, 30, 40)


def cvat_box(frame, outside=0, more=""):
    corners = f'xtl="{frame}" ytl="20" xbr="{frame + 30}" ybr="60"'
    return f'<box frame="{frame}" outside="{outside}" occluded="0" {corners} {more}/>'


def cvat_labels(tmp_path, content, **options):
    (write_sequence(tmp_path) / "cvat.xml").write_text(f"<annotations>{content}</annotations>")
    return labels_of(tmp_path, source=str(tmp_path / "cvat.xml"), **options)


def test_a_cvat_track_is_absent_when_outside_and_only_on_the_frames_of_its_task(tmp_path):
    part = "<start_frame>2</start_frame><stop_frame>12</stop_frame>"
    meta = f"<meta><task>{part}<frame_filter>step=2</frame_filter></task></meta>"
    boxes = cvat_box(4) + cvat_box(6) + cvat_box(8, outside=1) + cvat_box(12)
    seen = {frame: Box(frame, 20, 30, 40) for frame in (4, 6, 12)}
    labels = cvat_labels(tmp_path, f'{meta}<track id="0" label="cat">{boxes}</track>')
    assert labels == {2: None, 8: None, 10: None} | seen


def test_cvats_keyframes_are_interpolated_and_a_turned_box_is_bounded(tmp_path):
    boxes = cvat_box(0) + cvat_box(4) + cvat_box(5, more='rotation="90"')
    labels = cvat_labels(tmp_path, f'<track id="0" label="cat">{boxes}</track>', object_id="cat")
    assert labels.pop(5) == pytest.approx(Box(0, 25, 40, 30))
    assert labels == {frame: Box(frame, 20, 30, 40) for frame in range(5)}


@pytest.mark.parametrize(
    "shape",
    [
        '<mask rle="0, 1200" left="5" top="20" width="30" height="40"/>',
        '<ellipse cx="20" cy="40" rx="20" ry="15" rotation="90"/>',
        '<polygon points="5,20;35,30;10,60"/>',
    ],
)
def test_cvats_other_shapes_give_their_bounds(shape, tmp_path):
    assert cvat_labels(tmp_path, f'<image id="2">{shape}</image>')[2] == pytest.approx(
        (5, 20, 30, 40)
    )


@pytest.mark.parametrize("for_video", [True, False])
def test_shapes_drawn_on_a_few_frames_in_cvat_are_sparse_labels(for_video, tmp_path):
    def shape(frame):
        if for_video:
            return f'<track id="{frame}">{cvat_box(frame)}{cvat_box(frame + 1, 1)}</track>'
        return f'<image id="{frame}">{cvat_box(frame)}</image><image id="{frame + 1}"/>'

    assert cvat_labels(tmp_path, shape(0) + shape(9)) == {at: Box(at, 20, 30, 40) for at in (0, 9)}


@pytest.mark.parametrize(
    "files",
    [
        {"annotations.xml": f"<annotations><track label='cat'>{cvat_box(0)}</track></annotations>"},
        {"gt/gt.txt": "1,1,0,20,30,40,1,2,1.0\n", "gt/labels.txt": "dog\ncat \n"},
    ],
)
def test_a_download_from_cvat_is_read_as_it_is(files, tmp_path):
    with zipfile.ZipFile(write_sequence(tmp_path) / "job.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    assert labels_of(tmp_path, source=archive.filename, object_id="cat")[0] == Box(0, 20, 30, 40)
