"""Keeps the graphs of the demo, the tests and the benchmarks away from real robots."""

import os


def private_graph_environment() -> dict[str, str]:
    """Variables for a graph that stays on this machine, in a domain picked by process id."""
    return {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        # Low ids are the ones that people pick; those above 101 use Linux's ephemeral ports.
        "ROS_DOMAIN_ID": str(43 + os.getpid() % 59),
        # Humble knows no discovery range; later distros warn of this older switch.
        "ROS_LOCALHOST_ONLY": "1" if os.environ.get("ROS_DISTRO") == "humble" else "",
    }
