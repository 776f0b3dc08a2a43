# Each target sets up its own virtual environment, and changes nothing outside this folder.

# The ROS 2 wheels have no build for a newer Python than .python-version's. A sourced ROS has its own.
PYTHON ?= $(or $(if $(ROS_DISTRO),,$(shell command -v python$$(cat .python-version))),python3)
PYTHON_NEWEST ?= python3.15
PYTHON_OLDEST ?= python3.10
SYSTEM_PYTHON ?= /usr/bin/python3
CORE_TESTS = test/imaging test/meanshift test/tracking test/targeting test/following
OFFLINE_TESTS = test/recordings test/evaluation test/cli --ignore test/cli/test_demo.py
# `make test` has run these, and they are slow.
NO_FOOTAGE = -k "not real_footage"

VENV = .venv$(if $(ROS_DISTRO),-$(ROS_DISTRO))
PIP_INSTALL = $(@D)/bin/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint test-oldest test-newest test-cv-bridge peers mot-peers

demo: $(VENV)/ready
	$(VENV)/bin/python -m meanshift_tracker_ros demo

test: lint $(VENV)/ready-to-test
	$(VENV)/bin/python -m pytest $(PYTEST_ARGS)

lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	PYTHONPATH= .venv-lint/bin/mypy

# The core on Humble's Python, NumPy and OpenCV.
test-oldest: .venv-oldest/ready
	.venv-oldest/bin/python -m pytest $(CORE_TESTS) $(NO_FOOTAGE)

# All that needs no ROS, on the newest Python and libraries.
test-newest: .venv-newest/ready
	.venv-newest/bin/python -m pytest $(CORE_TESTS) $(OFFLINE_TESTS) $(NO_FOOTAGE)

# Needs apt's python3-cv-bridge, python3-sensor-msgs, python3-pil, python3-pytest and
# python3-hypothesis.
test-cv-bridge:
	$(SYSTEM_PYTHON) -m pytest test/imaging --allow-skips nothing

# The benchmarks' environment: OpenCV's own trackers are in its contrib build.
peers: .venv-peers/ready

# For benchmarks.many_targets. It is apart because norfair needs NumPy 1.
mot-peers: .venv-mot-peers/ready

ifdef ROS_DISTRO
# A sourced ROS 2 brings NumPy and OpenCV, and its binaries break under others.
SAME_NUMPY = numpy==$(shell $(PYTHON) -c "import numpy; print(numpy.__version__)")

$(VENV)/ready: setup.py
	$(PYTHON) -m venv --system-site-packages $(@D)
	$(PIP_INSTALL) $(SAME_NUMPY) rosbags matplotlib pillow pyyaml scipy tqdm
	touch $@

# launch_testing does not load under pytest 9.1.
$(VENV)/ready-to-test: $(VENV)/ready
	$(PIP_INSTALL) $(SAME_NUMPY) "pytest<9.1" hypothesis scikit-learn
	$(PIP_INSTALL) --no-deps --use-pep517 --editable .
	touch $@
else
$(VENV)/ready: setup.py
	$(PYTHON) -m venv $(@D)
	$(PIP_INSTALL) --editable ".[ros]"
	touch $@

$(VENV)/ready-to-test: $(VENV)/ready
	$(PIP_INSTALL) --editable ".[test]"
	touch $@
endif

# Apart from ROS, whose packages and NumPy carry other types in each distro. With NumPy 2.6's,
# one line such as np.minimum(a + b, c + d) takes mypy minutes.
.venv-lint/ready: Makefile
	$(PYTHON) -m venv $(@D)
	PYTHONPATH= $(PIP_INSTALL) "ruff==0.17.*" "mypy==2.5.*" "numpy<2.5" matplotlib
	touch $@

.venv-oldest/ready: setup.py
	$(PYTHON_OLDEST) -m venv $(@D)
	$(PIP_INSTALL) --editable ".[test]" numpy==1.21.5 opencv-python-headless==4.5.4.60 pillow==9.0.1
	touch $@

.venv-newest/ready: setup.py
	$(PYTHON_NEWEST) -m venv $(@D)
	$(PIP_INSTALL) --editable ".[test]"
	touch $@

.venv-peers/ready: setup.py
	$(PYTHON) -m venv $(@D)
	$(PIP_INSTALL) --editable ".[ros,test]"
	$(@D)/bin/python -m pip uninstall --quiet --yes opencv-python-headless
	$(PIP_INSTALL) --force-reinstall --no-deps opencv-contrib-python-headless
	touch $@

.venv-mot-peers/ready: setup.py
	$(PYTHON_OLDEST) -m venv $(@D)
	$(PIP_INSTALL) --editable . "norfair==2.3.*" "supervision==0.26.*"
	touch $@
