"""The tracker's settings in a ROS 2 parameter file."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from ..recordings.message_types import NODE_NAME
from ..recordings.sources.recording import Warn
from ..recordings.text import read_text
from ..targeting.settings import TargetingSettings
from ..tracking.settings import TrackerSettings

_GROUPS = TrackerSettings, TargetingSettings
_DECLARED = {name: each for group in _GROUPS for name, each in group.declared().items()}
_NODE_ONLY = {"initial_box", "target_image", "save_folder", "image_transport", "autostart"}
# What `ros2 param dump` adds.
_ROS_OWN = {"use_sim_time", "qos_overrides", "start_type_description_service", "diagnostic_updater"}
_MAX_NAMESPACES = 8


def read_parameters(path: Path, warn: Warn) -> dict[str, Any]:
    """The tracker node's parameters, its settings checked. A flat `name: value` file will do."""
    try:
        values = _tracker_values(yaml.safe_load(read_text(path)))
        for name in values.keys() - _DECLARED.keys() - _NODE_ONLY:
            if close := get_close_matches(name.lower(), _DECLARED, 1, 0.85):
                raise ValueError(f"there is no setting {name!r}; did you mean {close[0]}?")
            if name.partition(".")[0] not in _ROS_OWN:
                warn(f"{path}: {name} is no setting of the tracker, and is ignored")
        for group in _GROUPS:
            group(**group.picked_from(values))
    except yaml.MarkedYAMLError as error:
        raise ValueError(f"{path}, line {error.problem_mark.line + 1}: {error.problem}") from None
    except Exception as error:  # on a wrong tag such as `!!bool 8`, PyYAML raises any kind
        raise ValueError(f"{path}: {str(error).removeprefix(f'{path} is ')}") from None
    return values


def _tracker_values(content: Any) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise ValueError("it holds no parameters; expected lines such as `bins: 16`")
    if not (sections := dict(_sections(content, ""))):
        if any(isinstance(value, dict) for value in content.values()):
            raise ValueError(
                "a node's name needs `ros__parameters:` below it, with two underscores"
            )
        sections = {"/**": content}
    shared = [node for node in sections if node.endswith("*") or not node]
    ours = [node for node in sections if node.endswith(f"/{NODE_NAME}")]
    if not ours:  # the node may have been renamed
        named = (node for node in sections if node not in shared)
        ours = [node for node in named if sections[node].keys() & _DECLARED.keys()]
    if len(ours) > 1:
        raise ValueError(f"it is for several trackers ({', '.join(ours)}); keep one")
    values = {
        str(name): _as_ros_reads(name, value)
        for node in shared + ours
        for name, value in sections[node].items()
    }
    if not ours and not shared:
        raise ValueError(f"it has no parameters for the node {NODE_NAME}")
    return values


def _sections(content: dict[Any, Any], node: str) -> Iterator[tuple[str, dict[Any, Any]]]:
    for key, value in content.items():
        if key == "ros__parameters":
            if not isinstance(value, dict):
                raise ValueError("ros__parameters needs indented `name: value` lines below it")
            yield node, value
        elif isinstance(value, dict) and node.count("/") < _MAX_NAMESPACES:
            yield from _sections(value, f"{node}/{str(key).strip('/')}")


def _as_ros_reads(name: str, value: Any) -> Any:
    """ROS reads `1e-3` as a number, and PyYAML as text."""
    if isinstance(value, str) and name in _DECLARED and isinstance(_DECLARED[name].default, float):
        with suppress(ValueError):
            return float(value)
    return value
