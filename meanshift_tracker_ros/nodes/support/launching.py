"""What the launch files share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import Parameter, ParameterValue
from launch_ros.substitutions import FindPackageShare

from .orphans import END_WITH_PARENT

PACKAGE = "meanshift_tracker_ros"


class Override(NamedTuple):
    """A launch argument that sets a parameter, and only when it is given."""

    kind: type
    about: str
    parameter: str = ""  # if its name is not the argument's


def node(role: str, **options: Any) -> Any:
    """The action that starts one of this package's nodes, which ends when the launch does."""
    return Node(
        package=PACKAGE,
        executable=f"{role}_node",
        output="screen",
        additional_env={END_WITH_PARENT: "1"},
        **options,
    )


def shared_file(*path: str) -> Any:
    return PathJoinSubstitution([FindPackageShare(PACKAGE), *path])


def declared(plain: Mapping[str, tuple[Any, str]], overrides: Mapping[str, Override]) -> list[Any]:
    """Actions that declare the overrides, and plain arguments by default and description.

    They check the overrides too, since a later error would leave the first nodes running.
    """

    def check(context: Any) -> None:
        given(context, overrides)

    arguments = {**plain, **{name: ("", each.about) for name, each in overrides.items()}}
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=about)
        for name, (default, about) in arguments.items()
    ]
    return [*declarations, OpaqueFunction(function=check)]


def given(context: Any, overrides: Mapping[str, Override]) -> list[Any]:
    """A node's `parameters` for the overrides that were given; refuses one of the wrong type."""
    values = {}
    for name, (kind, _, parameter) in overrides.items():
        if text := context.launch_configurations[name]:
            values[parameter or name] = ParameterValue(LaunchConfiguration(name), value_type=kind)
            try:
                values[parameter or name].evaluate(context)
            except (TypeError, ValueError):
                raise ValueError(f"{name} must be a {kind.__name__}, not {text!r}") from None
    # Under one node name, rcl keeps a file's `2` over a later `0.5`. These go under another.
    again = [Parameter(name, v.value, value_type=v.value_type) for name, v in values.items()]
    return [values, *again]


def params_file(context: Any) -> str:
    """Refuses a missing file, for which launch_ros would only warn and use the defaults."""
    path = Path(context.launch_configurations["params_file"]).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"params_file {path} does not exist")
    return str(path)
