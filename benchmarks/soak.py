"""The node's resident memory over a long run with losses, new targets, resets and bad frames."""

import argparse
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from geometry_msgs.msg import PointStamped, PolygonStamped
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from benchmarks.node_cost import resident_megabytes
from meanshift_tracker_ros.nodes.support.conversions import header_at, polygon_message
from meanshift_tracker_ros.nodes.support.isolation import private_graph_environment

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from support.graph import Graph
from support.rig import NODE, Rig, image_of
from support.scenes import box_of, picture, stamp_at, walk

ROUND = 200
HIDDEN = range(60, 90)
CHECKPOINTS = 10


def soak(graph, frames):
    """Frames shown, of which tracked, and megabytes, at each checkpoint."""
    rig, tracked = Rig(graph), 0
    graph.node.create_subscription(
        Image, f"{NODE}/back_projection", lambda _data: None, 1, raw=True
    )
    polygons = graph.publisher(PolygonStamped, f"{NODE}/target_polygon")
    clicks = graph.publisher(PointStamped, f"{NODE}/target_point")
    scenes = [picture() if step in HIDDEN else walk(step) for step in range(ROUND)]
    for index in range(frames):
        step = index % ROUND
        tracked += bool(rig.show(image_of(index, scenes[step])).polygon.points)
        if step == 15:
            polygons.publish(polygon_message(header_at(stamp_at(index - 10), ""), box_of(5)))
        elif step == 150:
            click = PointStamped()
            click.point.x, click.point.y = box_of(step).centre
            clicks.publish(click)
        elif step == ROUND - 1:
            rig.camera.publish(Image())
            graph.call(Trigger, f"{NODE}/reset")
            rig.boxes.clear()
            rig.confidences.clear()
        if (index + 1) % (frames // CHECKPOINTS) == 0:
            yield index + 1, tracked, resident_megabytes(rig.process.process.pid)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200_000)
    frames = parser.parse_args().frames
    os.environ.update(private_graph_environment())
    print("| Frames | Tracked | Resident MB |\n|---|---|---|")
    # The graph prints the node's log as it closes.
    with redirect_stdout(sys.stderr), Graph() as graph:
        for shown, tracked, megabytes in soak(graph, frames):
            print(f"| {shown} | {tracked} | {megabytes:.1f} |", file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    main()
