"""The real cv_bridge, as a reference."""

import subprocess
import sys

import pytest

_TRIAL = (
    "import numpy; from cv_bridge.boost.cv_bridge_boost import cvtColor2; "
    "cvtColor2(numpy.zeros((2, 2), 'uint8'), 'mono8', 'bgr8')"
)


def cv_bridge_or_skip():
    """Built for NumPy 1, it imports under NumPy 2 and then segfaults, so a child tries first."""
    cv_bridge = pytest.importorskip("cv_bridge")
    if subprocess.run([sys.executable, "-c", _TRIAL], capture_output=True).returncode < 0:
        pytest.skip("cv_bridge was built for another NumPy", allow_module_level=True)
    return cv_bridge.CvBridge()
