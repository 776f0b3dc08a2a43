"""What is in the robot's way. A thing that leaves the view stays until its place is seen empty."""

import cmath
import math

import numpy as np

from .floor import Floor
from .mount import Mount
from .odometry import BasePose
from .scan import Scan
from .settings import FollowerSettings

CLEARANCE = 0.3  # metres to stop short of an obstacle
_SIDE_CLEARANCE = 0.1
_ROOM_TO_PASS = 0.2  # metres of room that a thing just beside the way leaves
_REMEMBERED_WITHIN = 4.0  # metres
_CELL = 0.05  # metres; each holds one remembered thing
_TARGET_RADIUS = 0.5
_FEWEST_POINTS = 30


class Obstacles:
    def __init__(self) -> None:
        self._floor = Floor()
        self._places = np.zeros(0, complex)  # in the odometry's frame
        self._probes = np.zeros(0)
        self._sunk_within = np.zeros(0)  # metres from the base at which each sinks out of view
        self._in_view = np.zeros(0, bool)
        self._camera_ahead = 0.0

    def see(
        self, cloud: np.ndarray, mount: Mount, pose: BasePose, settings: FollowerSettings
    ) -> bool:
        """Take N x 3 optical points that were seen from `pose`; False unless they show the way."""
        valid = np.flatnonzero(np.abs(cloud[:, 0] + cloud[:, 1] + cloud[:, 2]) < 1e3)
        if len(valid) < _FEWEST_POINTS:
            return False
        points = mount.rotation.astype(np.float32) @ cloud.T.take(valid, axis=1)
        self._floor.see(points)
        height, levelling = self._floor.camera_height, self._floor.levelling
        top = max(settings.robot_height - (height or 0), 0.1)
        pitch = math.asin(min(max(-levelling[2] @ mount.rotation[:, 2], -1), 1))
        scan = Scan.of(levelling @ points, height and -height, top, pitch)

        old = pose.to_base(self._places) - mount.place
        kept = ~scan.shows(old, self._probes) & (np.abs(old) < _REMEMBERED_WITHIN)
        places = scan.places + mount.place
        new = np.abs(places) > settings.robot_width / 2  # the rest is the robot itself
        places = np.concatenate([pose.to_world(places[new]), self._places[kept]])
        probes = np.concatenate([scan.probes[new], self._probes[kept]])
        newest = np.unique(np.rint(places / _CELL), return_index=True)[1]
        self._places, self._probes = places[newest], probes[newest]
        self._in_view = newest < new.sum()
        self._camera_ahead = mount.place.real
        self._sunk_within = scan.shown_beyond(self._probes) + self._camera_ahead
        return scan.looks_ahead

    def room(
        self, pose: BasePose, bearing: float, distance: float, settings: FollowerSettings
    ) -> float:
        """Metres that the robot may drive, straight on or toward a target at `distance`."""
        half_width = settings.robot_width / 2
        places = pose.to_base(self._places) * np.array([[1], [cmath.rect(1, -bearing)]])
        ahead, aside = places.real, np.abs(places.imag) - half_width - _SIDE_CLEARANCE
        short = max(half_width, self._camera_ahead) + CLEARANCE
        # It waits where it still sees a low thing, or it would never learn that it has gone.
        sunk_within = np.where(ahead < distance - _TARGET_RADIUS, self._sunk_within, 0)
        in_the_way = ahead - np.maximum(short, sunk_within)
        # What is beside the way may be someone about to step in, so it slows but never stops.
        beside = np.maximum(np.maximum(ahead - short, aside), _ROOM_TO_PASS)
        counts = (ahead > 0) & ((aside < 0) | self._in_view)
        return float(np.where(aside < 0, in_the_way, beside)[counts].min(initial=np.inf))
