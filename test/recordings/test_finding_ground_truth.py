import pytest

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.recordings.labels.ground_truth import TruthOptions, read_truth
from meanshift_tracker_ros.recordings.sources.opening import open_recording

from support import footage
from support.footage import LENGTH, PERIOD, images, polygons, true_box, write_bag, write_sequence

SPARSE = {2: true_box(2), 5: None, 9: true_box(9)}


def labels_of(path, warn=pytest.fail, **options):
    with open_recording(path, warn=warn) as recording:
        truth = read_truth(recording, TruthOptions(**options))
    return truth and truth.labels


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
