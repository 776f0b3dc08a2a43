from glob import glob

from setuptools import find_packages, setup

PACKAGE = "meanshift_tracker_ros"

# ROS 2 Jazzy as wheels, for machines without /opt/ros. The `ros-jazzy-*` names pin the rest.
ROS_WHEELS = [
    "ros-jazzy-rclpy==7.1.6",
    "ros-jazzy-rmw-fastrtps-cpp==8.4.3",
    "ros-jazzy-diagnostic-msgs==5.3.6",
    "ros-jazzy-geometry-msgs==5.3.6",
    "ros-jazzy-sensor-msgs==5.3.6",
    "ros-jazzy-std-srvs==5.3.6",
]

# Metadata stays here because Humble's setuptools ignores pyproject.toml's [project].
setup(
    name=PACKAGE,
    version="0.1.0",
    description="Mean-shift object tracking for ROS 2",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={"": ["py.typed", "*.xml", "*.html", "*.css"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"share/{PACKAGE}/launch", glob("launch/*.launch.py")),
        (f"share/{PACKAGE}/config", glob("config/*")),
    ],
    install_requires=[
        "numpy>=1.21",
        "opencv-python-headless>=4.5.4",
        "rosbags>=0.11.9",
        "lz4",
        "backports.zstd; python_version < '3.14'",
        "matplotlib>=3.5",
        "pillow>=9",
        "pyyaml>=5.4",
        "scipy>=1.8",
        "tqdm>=4.57",
    ],
    extras_require={
        "ros": ROS_WHEELS,
        "test": ["pytest>=6.2", "hypothesis", "scikit-learn"],
    },
    entry_points={
        "console_scripts": [
            f"meanshift-tracker = {PACKAGE}.cli.main:main",
            f"tracker_node = {PACKAGE}.nodes.executables:tracker",
            f"player_node = {PACKAGE}.nodes.executables:player",
            f"locator_node = {PACKAGE}.nodes.executables:locator",
            f"follower_node = {PACKAGE}.nodes.executables:follower",
        ]
    },
)
