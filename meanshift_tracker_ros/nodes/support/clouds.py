"""N x 3 points to and from a sensor_msgs/PointCloud2."""

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from .conversions import byte_array

_FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate("xyz")
]


def cloud_message(header: Header, points: np.ndarray) -> PointCloud2:
    data = byte_array(np.asarray(points, "<f4"))
    layout = {"height": 1, "width": len(points), "point_step": 12, "row_step": len(data)}
    return PointCloud2(header=header, fields=_FIELDS, data=data, **layout)


def points_in(message: PointCloud2) -> np.ndarray:
    """Refuses another layout than `cloud_message` writes."""
    if list(message.fields) != _FIELDS or message.point_step != 12 or message.is_bigendian:
        raise ValueError("points must be x, y and z as little-endian float32, and nothing else")
    return np.frombuffer(message.data, "<f4").reshape(-1, 3)
