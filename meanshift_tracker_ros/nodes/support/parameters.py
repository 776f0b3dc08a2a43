"""ROS parameters from `Settings` classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar, cast

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter

from ...settings import Setting, Settings

Group = TypeVar("Group", bound=Settings)
_DECLARED_BY_RCLPY = {"use_sim_time", "start_type_description_service"}


class Parameters:
    """Declares each field of the classes as a parameter, and holds their current values.

    `on_change` is called for each change at run time, once the new values are in place. An
    error from it, or from a class, refuses the whole change with its reason. `last_set` names
    the parameters of that change, also those set to the value that they had.
    """

    def __init__(
        self,
        node: Node,
        *groups: type[Settings],
        on_change: Callable[[], None] = lambda: None,
        read_only: Sequence[str] = (),
    ) -> None:
        self._on_change = on_change
        self.last_set: set[str] = set()
        self._groups = {group: group() for group in groups}
        given = node.get_parameters_by_prefix("").keys() - _DECLARED_BY_RCLPY
        for name in given:
            node.undeclare_parameter(name)
        initial = [
            _declare(node, name, declared, name in read_only)
            for group in groups
            for name, declared in group.declared().items()
        ]
        self._groups = self._with(initial)
        _warn_of_typos(node, given, [each.name for each in initial])
        node.add_on_set_parameters_callback(self._set)

    def __getitem__(self, group: type[Group]) -> Group:
        return cast(Group, self._groups[group])

    def _with(self, parameters: Sequence[Parameter]) -> dict[type[Settings], Settings]:
        values = {each.name: each.value for each in parameters}
        return {
            group: replace(current, **group.picked_from(values))
            for group, current in self._groups.items()
        }

    def _set(self, parameters: Sequence[Parameter]) -> SetParametersResult:
        before, self.last_set = self._groups, {each.name for each in parameters}
        try:
            self._groups = self._with(parameters)
            self._on_change()
        except Exception as error:  # else the caller waits for ever, and the bad value stays
            self._groups = before
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)


def _warn_of_typos(node: Node, given: set[str], names: list[str]) -> None:
    # Only of near misses, since a file for `/**` holds other nodes' parameters too.
    for name in given - set(names):
        for meant in get_close_matches(name, names, n=1, cutoff=0.85):
            node.get_logger().warning(f"parameter {name} is ignored: did you mean {meant}?")


def _declare(node: Node, name: str, declared: Setting, read_only: bool) -> Parameter:
    # Dynamic typing, because YAML makes `2` an integer even where 2.0 or "2" is meant.
    descriptor = ParameterDescriptor(
        description=declared.description, dynamic_typing=True, read_only=read_only
    )
    if declared.choices:
        descriptor.additional_constraints = "One of: " + ", ".join(map(str, declared.choices))
    if declared.limits:
        kind: Any = type(declared.default)
        bounds = {"from_value": kind(declared.limits[0]), "to_value": kind(declared.limits[1])}
        if kind is int:
            descriptor.integer_range = [IntegerRange(**bounds)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(**bounds)]
    try:
        return node.declare_parameter(name, declared.default, descriptor)
    except ParameterException as error:
        raise ValueError(str(error)) from None
