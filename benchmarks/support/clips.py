"""Ready-made footage with true boxes: a camera pans after someone who strolls to and fro."""

import math
from collections.abc import Iterator

import numpy as np

from meanshift_tracker_ros.simulation.camera import FRAME_RATE, Camera, Pose
from meanshift_tracker_ros.simulation.people import Outfit, Person, Route
from meanshift_tracker_ros.simulation.scene import Scene, View

PILLAR_FRAME, LOOK_ALIKE_FRAME = 60, 135
_TRIPOD = np.array([10.0, 6.0])


def clip(
    seed: int = 0,
    size: tuple[int, int] = (640, 480),
    length: int = 180,
    *,
    occluder: bool = False,
    look_alike: bool = False,
    outfit: Outfit | None = None,
    shake: float = 0.0,
    speed: float = 1.0,
) -> Iterator[View]:
    """`length` frames, the first with the target in full view.

    `occluder` adds a pillar that hides the target around `PILLAR_FRAME`, and `look_alike` someone
    in similar clothes who passes in front around `LOOK_ALIKE_FRAME`. `shake` is the camera's jitter
    as a share of the picture (0.01 is a hand-held camera), and `speed` scales the target's pace.
    """
    rng, outfit = np.random.default_rng(seed), outfit or Outfit()
    side, drift = rng.choice([-1, 1]), rng.uniform(-0.5, 0.5)

    def spot(time: float) -> np.ndarray:
        ahead = 4.3 + 0.9 * math.sin(0.6 * speed * time + drift)
        return np.add(_TRIPOD, (ahead, -2.0 * side * math.cos(0.45 * speed * time + 0.5)))

    times = np.arange(-1, length / FRAME_RATE + 1, 0.2)
    target = Person(Route([(time, *spot(time)) for time in times]), outfit)
    pillars = [tuple(_TRIPOD + 0.7 * (spot(PILLAR_FRAME / FRAME_RATE) - _TRIPOD))]
    meeting = LOOK_ALIKE_FRAME / FRAME_RATE
    x, y = _TRIPOD + 0.86 * (spot(meeting) - _TRIPOD)
    crossing = Route([(meeting - 3, x, y + 2.5 * side), (meeting + 5, x, y - 5 * side)])
    others = [Person(crossing, outfit.look_alike())]
    scene = Scene(seed, target, others if look_alike else [], pillars if occluder else [])
    camera = Camera(size, field_of_view=math.degrees(2 * math.atan(0.45 * size[0] / size[1])))
    for index in range(length):
        time = index / FRAME_RATE
        ahead, left = spot(time - 0.3) - _TRIPOD
        sway, nod = rng.normal(0, shake, 2)
        pose = Pose(_TRIPOD[0], _TRIPOD[1], 0.6 * math.atan2(left, ahead) + sway)
        yield scene.view(time, camera, pose, nod)
