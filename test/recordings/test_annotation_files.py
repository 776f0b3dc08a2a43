import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from meanshift_tracker_ros.imaging.box import Box
from meanshift_tracker_ros.recordings.labels import track_csv
from meanshift_tracker_ros.recordings.labels.boxes import as_labels
from meanshift_tracker_ros.recordings.labels.ground_truth import read_boxes
from meanshift_tracker_ros.recordings.labels.otb import read_annotations
from meanshift_tracker_ros.recordings.sources.image_folder import ImageFolder
from meanshift_tracker_ros.recordings.sources.stream import StoredImage
from meanshift_tracker_ros.tracking.result import IDLE, Result, State

A, B = Box(1, 2, 30, 40), Box(5.5, 6, 30, 40)
# In quarters, which every format here keeps exactly.
places, sides = (st.integers(low, 40_000).map(lambda n: n / 4) for low in (-400, 1))
boxes = st.builds(Box, places, places, sides, sides)
scraps = st.sampled_from(
    [*'0123456789,;\t \n\r.-e"#m\0\ufeff٣²', "nan", "inf", "1e400", "1,2,3,4\n", "lost", "idle"]
)


def read_csv(path):
    return as_labels(track_csv.parse(path.read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "truth.txt"

    def save(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return path

    return save


@given(
    labels=st.lists(st.none() | boxes, min_size=1),
    separator=st.sampled_from([",", ", ", "\t", " ", "   ", ";"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    absent=st.sampled_from([["NaN"] * 4, ["0"] * 4, ["-1"] * 4, ["0"], ["nan"] * 8]),
    polygons=st.booleans(),
    origin=st.sampled_from([0, 1]),
    bom=st.booleans(),
)
def test_every_spelling_gives_the_same_boxes(
    saved, labels, separator, newline, absent, polygons, origin, bom
):
    def fields(box):
        box = box._replace(x=box.x + origin, y=box.y + origin)
        return map(str, [value for corner in box.corners for value in corner] if polygons else box)

    text = newline.join(separator.join(fields(box) if box else absent) for box in labels)
    path = saved(text + newline * 2, "utf-8-sig" if bom else "utf-8")
    assert read_annotations(path, origin) == dict(enumerate(labels))


def test_the_origin_is_not_guessed(saved):
    assert read_annotations(saved("1,1,10,10\n")) == {0: Box(1, 1, 10, 10)}


def test_a_header_and_blank_lines_are_passed_over_when_each_frame_has_its_box(saved):
    path = saved("x,y,width,height\n1,2,30,40\n\n# checked\n5.5,6,30,40\n")
    assert read_annotations(path, frame_count=2) == {0: A, 1: B}


def test_a_turned_polygon_and_a_mask_give_their_bounds(saved):
    path = saved("10,0,20,10,10,20,0,10\nm1,2,30,40,7,1193\n")
    assert read_annotations(path) == {0: Box(0, 0, 20, 20), 1: A}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "blank"),
        ("1,2,3", "3 numbers"),
        ("2,1,10,20,30,40,1,-1,-1,-1", "10 numbers"),
        ("1,5\t2,5\t30,0\t40,0", "decimal commas"),
        ("1,2,wide,4", "expected numbers"),
    ],
)
def test_a_bad_line_is_named(saved, line, reason):
    with pytest.raises(ValueError, match=f"line 2: .*{reason}"):
        read_annotations(saved(f"1,2,3,4\n{line}\n1,2,3,4\n"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_another_encoding_is_named(saved, encoding):
    with pytest.raises(ValueError, match="not UTF-8"):
        read_annotations(saved("1,2,3,4\n", encoding))


@given(st.dictionaries(st.integers(0, 10**6), st.tuples(boxes, st.sampled_from(State))))
def test_tracks_own_csv_reads_back_as_labels(saved, rows):
    lines = [
        track_csv.row(
            StoredImage(frame, -frame, 0), IDLE if state is State.IDLE else Result(box, 1, state)
        )
        for frame, (box, state) in rows.items()
    ]
    assert read_csv(saved("\n".join([track_csv.HEADER, *lines]))) == {
        frame: box if state is State.TRACKING else None
        for frame, (box, state) in rows.items()
        if state is not State.IDLE
    }


@pytest.mark.parametrize(
    "text",
    [
        "frame,x,y,w,h\n0,1,2,30,40\n3,,,,\n7,5.5,6,30,40\n9,nan,nan,nan,nan\n",
        "Run 4;;\n\nFrame;X;Y;Width;Height;State\n0;1;2;30;40\n;;;;\n7;5,5;6;30;40\n9;;;;;LOST\n",
        'h\tw\tnote\ty\tx\tframe\n40\t30\t"a\nb"\t2\t1\t0\n40\t30\t\t6\t5.5\t7.0\n0\t0\t\t0\t0\t9\n',
    ],
)
def test_a_sparse_csv_as_people_save_it(saved, text):
    assert read_csv(saved(text)) == {0: A, 7: B, 9: None}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("1.5,1,2,3,4", "whole number"),
        ("1,1,2,3", "h must be a plain number"),
        ("1,1,5,2,5,3,4", "7 cells"),
        ("1,1,2,3,4,gone", "state must be"),
    ],
)
def test_a_bad_row_is_named(saved, row, reason):
    with pytest.raises(ValueError, match=f"line 3: .*{reason}"):
        read_csv(saved(f"frame,x,y,w,h,state\n0,1,2,3,4\n{row}\n"))


@pytest.mark.parametrize(
    "start",
    [
        "",
        "frame,x,y,w,h,state\n",
        "1,1,5,5,9,9,1,1,1\n",
        '<annotations><track><box frame="',
    ],
)
@given(text=st.lists(scraps, max_size=40).map("".join))
@example(text="m")
@example(text='1" xtl="nan" ytl="1" xbr="9" ybr="9"/></track></annotations>')
def test_any_text_gives_sound_boxes_or_an_error_that_names_the_file(saved, start, text):
    path = saved(start + text)
    try:
        objects = read_boxes(ImageFolder(path, [], 30, print), str(path)).objects
    except ValueError as error:
        assert str(error).startswith(str(path))
    else:
        for box in (each.box for found in objects.values() for each in found):
            assert all(map(math.isfinite, box))
            assert min(box.w, box.h) > 0
