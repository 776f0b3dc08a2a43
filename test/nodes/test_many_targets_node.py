"""Several targets through one node, without vision_msgs."""

from std_msgs.msg import String
from std_srvs.srv import Trigger

from meanshift_tracker_ros import Box

from support.rig import NODE, Rig, box_in, image_of, is_on, roi, text_of
from support.scenes import BLUE, GREEN, box_of, walk

BLUE_BOX, GREEN_BOX = Box(220, 20, 50, 40), Box(200, 170, 40, 40)


def three(index):
    return image_of(index, walk(index, (BLUE_BOX, BLUE), (GREEN_BOX, GREEN)))


def test_targets_are_added_selected_and_removed_by_id(graph):
    rig = Rig(graph, max_targets=2, initial_box=text_of(box_of(0)))
    rig.show(three(0))
    for box in BLUE_BOX, GREEN_BOX:
        rig.send("target", roi(box))
    rig.wait_for_log("max_targets is 2")
    assert is_on(rig.show(three(1)), box_of(1))
    for name in "2", "7":
        rig.send("select", String(data=name))
    rig.wait_for_log("no target has the id '7'; there are: 1, 2")
    assert is_on(rig.show(three(2)), BLUE_BOX)
    rig.send("remove", String(data="2"))
    assert box_in(rig.show(three(3))) is None
    rig.wait_for_state("idle")
    rig.send("select", String(data="1"))
    assert is_on(rig.show(three(4)), box_of(4))


def test_the_same_initial_box_starts_again_after_a_reset_only(graph):
    rig = Rig(graph, initial_box=text_of(BLUE_BOX))
    rig.show(three(0))
    assert graph.call(Trigger, f"{NODE}/reset").success
    assert rig.set("bins", 8).successful
    assert box_in(rig.show(three(1))) is None
    assert rig.set("initial_box", text_of(BLUE_BOX)).successful
    assert is_on(rig.show(three(2)), BLUE_BOX)


def test_a_saved_target_is_found_again_from_its_folder(graph, tmp_path):
    rig = Rig(graph, save_folder=str(tmp_path / "targets"))
    assert graph.call(Trigger, f"{NODE}/save_target").message == "no target is selected"
    rig.send("target", roi(box_of(0)))
    assert rig.follows(range(5))
    first, second = (graph.call(Trigger, f"{NODE}/save_target") for _ in range(2))
    assert first.success
    assert {first.message, second.message} == set(map(str, (tmp_path / "targets").iterdir()))
    assert rig.set("target_image", first.message).successful
    assert is_on([rig.show(three(index)) for index in range(50, 80)][-1], box_of(79))
    assert rig.set("save_folder", f"{first.message}/view_01.png").successful
    assert "is not saved" in graph.call(Trigger, f"{NODE}/save_target").message


def test_a_first_box_waits_out_black_frames_and_says_so(graph):
    rig = Rig(graph, initial_box=text_of(box_of(0)))
    assert box_in(rig.show(image_of(0, 0 * walk(0)))) is None
    rig.wait_for_log("the target waits for a usable frame")
    assert rig.follows(range(1, 4))
