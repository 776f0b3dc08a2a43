"""Imports run one way, and only the nodes know ROS."""

import ast
import importlib.util
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = "meanshift_tracker_ros"
ROOT = Path(__file__).resolve().parents[1]
LAYERS = [
    "settings",
    "imaging",
    "meanshift",
    "tracking",
    "targeting",
    "following",
    "recordings",
    "evaluation",
    "simulation",
    "nodes",
    "cli",
]
ROS = re.compile(r"rclpy|launch|launch_ros|tf2_ros|ament_index_python|\w+_(msgs|srvs|interfaces)")


def imports_of(layer):
    """Each file of the layer with each module that it imports, inside functions too."""
    files = [*(ROOT / PACKAGE / layer).rglob("*.py"), *(ROOT / PACKAGE).glob(f"{layer}.py")]
    assert files
    for file in files:
        package = ".".join(file.relative_to(ROOT).parts[:-1])
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((file.name, each.name) for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                yield from ((file.name, f"{module}.{each.name}") for each in node.names)


def test_every_part_of_the_package_has_a_layer():
    parts = {each.stem for each in (ROOT / PACKAGE).iterdir() if each.name[0] != "_"}
    assert parts - {"py"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    ours = [(file, name) for file, name in imports_of(layer) if name.startswith(f"{PACKAGE}.")]
    assert [(file, name) for file, name in ours if name.split(".")[1] not in allowed] == []


@pytest.mark.parametrize("layer", [each for each in LAYERS if each != "nodes"])
def test_only_the_nodes_import_ros(layer):
    assert [each for each in imports_of(layer) if ROS.fullmatch(each[1].split(".")[0])] == []


def test_package_xml_names_each_ros_package_that_the_nodes_import():
    used = {name.split(".")[0] for _, name in imports_of("nodes")}
    declared = set(re.findall(r"<exec_depend>(.+)<", (ROOT / "package.xml").read_text()))
    assert set(filter(ROS.fullmatch, used)) <= declared


def test_setup_py_names_each_other_package_that_is_imported():
    distributions = {"cv2": "opencv-python-headless", "PIL": "pillow", "yaml": "pyyaml"}
    used = {name.split(".")[0] for layer in LAYERS for _, name in imports_of(layer)}
    # `compression` is Python's own from 3.14 on.
    used -= {*sys.stdlib_module_names, PACKAGE, "compression"}
    required = re.search(r"install_requires=\[(.*?)\]", (ROOT / "setup.py").read_text(), re.S)[1]
    declared = set(re.findall(r'"([\w-]+)', required))
    assert {distributions.get(each, each) for each in used if not ROS.fullmatch(each)} <= declared


def test_no_two_classes_share_a_name():
    sources = (file.read_text() for file in (ROOT / PACKAGE).rglob("*.py"))
    names = Counter(name for each in sources for name in re.findall(r"^class (\w+)", each, re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_nodes_start_without_the_packages_that_apt_lacks_or_that_load_slowly():
    nodes = ", ".join(f"{each}_node" for each in ("tracker", "player", "locator", "follower"))
    script = f"import sys; from {PACKAGE}.nodes import {nodes}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"rosbags", "matplotlib", "scipy", "sklearn"} & set(loaded.stdout.split())
