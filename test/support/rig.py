"""A tracker node in another process, with a camera that waits for each answer."""

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PolygonStamped
from sensor_msgs.msg import Image, RegionOfInterest
from std_msgs.msg import Float32, String

from meanshift_tracker_ros.imaging.messages import stamp_of
from meanshift_tracker_ros.nodes.support.conversions import header_at, image_message
from meanshift_tracker_ros.targeting.messages import polygon_bounds

from .graph import LATCHED
from .scenes import box_of, stamp_at, walk

NODE = "meanshift_tracker"


def text_of(box):
    return ",".join(map(str, box))


def roi(box):
    x, y, w, h = map(round, box)
    return RegionOfInterest(x_offset=x, y_offset=y, width=w, height=h)


def image_of(index, pixels=None, encoding="bgr8", stamp=None):
    """Frame `index` of the walk, or other pixels under its stamp."""
    header = header_at(stamp_at(index) if stamp is None else stamp, "camera")
    return image_message(header, walk(index) if pixels is None else pixels, encoding)


def box_in(message):
    return polygon_bounds(message) if message.polygon.points else None


def is_on(message, box):
    return bool(message.polygon.points) and box_in(message).iou(box) > 0.5


class Outputs:
    """What a tracker node has published."""

    def __init__(self, graph, name=NODE):
        self.graph, self.name = graph, name
        self.boxes = graph.listen(PolygonStamped, f"{name}/bbox")
        self.confidences = graph.listen(Float32, f"{name}/confidence")
        self._states = graph.listen(String, f"{name}/state", LATCHED)
        self._reports = graph.listen(DiagnosticArray, "/diagnostics")

    @property
    def states(self):
        return [message.data for message in self._states]

    def wait_for_state(self, state):
        self.graph.wait_for(lambda: self.states[-1:] == [state], f"state {state}")

    def wait_until_connected(self):
        self.graph.wait_for(lambda: self._states, "the tracker's state")
        self.wait_for_report(lambda _: True)

    def wait_for_report(self, condition):
        """The next diagnostic report that meets the condition, as a dict."""
        own, start = f"{self.graph.namespace}/{self.name}: tracking"[1:], len(self._reports)

        def matching():
            statuses = (each for report in self._reports[start:] for each in report.status)
            reports = (
                {"message": each.message, "level": each.level}
                | {pair.key: pair.value for pair in each.values}
                for each in statuses
                if each.name == own
            )
            return next(filter(condition, reports), None)

        return self.graph.wait_for(matching, "a diagnostic report")


class Rig(Outputs):
    def __init__(self, graph, qos=10, kind=Image, topic="image", **parameters):
        super().__init__(graph)
        self.process = graph.start("tracker_node", **parameters)
        self.camera = graph.publisher(kind, topic, qos)
        self.wait_until_connected()
        self._publishers = {}

    def show(self, message):
        """Publish an image, and give the bbox that answers it."""
        count, stamp = len(self.boxes), stamp_of(message.header)
        self.camera.publish(message)

        def answer():
            return next((m for m in self.boxes[count:] if stamp_of(m.header) == stamp), None)

        return self.graph.wait_for(answer, "a bbox")

    def follows(self, indices):
        """Show these frames of the walk, and say whether each box is on the target."""
        return all([is_on(self.show(image_of(index)), box_of(index)) for index in indices])  # noqa: C419

    def send(self, topic, message):
        """Publish on one of the node's own topics, and wait until the node has dealt with it."""
        if topic not in self._publishers:
            self._publishers[topic] = self.graph.publisher(type(message), f"{NODE}/{topic}")
        self._publishers[topic].publish(message)
        self._publishers[topic].wait_for_all_acked()
        # The node takes a message that has come before it answers a request.
        self.set("use_sim_time", False)

    def set(self, name, value):
        return self.graph.set_parameter(NODE, name, value)

    def wait_for_log(self, text):
        self.graph.wait_for(lambda: text in self.process.log, f"{text!r} in the log")
