import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

from meanshift_tracker_ros.nodes.support.isolation import private_graph_environment

os.environ.update(private_graph_environment())

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--allow-skips", metavar="REGEX", help="fail a skipped test unless its reason matches"
    )


def _fail_if_skipped(report, config):
    allowed = config.getoption("--allow-skips")
    if allowed and report.skipped and not re.search(allowed, str(report.longrepr[2])):
        report.outcome, report.longrepr = "failed", f"not allowed here: {report.longrepr[2]}"


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    _fail_if_skipped((yield).get_result(), collector.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    _fail_if_skipped((yield).get_result(), item.config)


def _footage(variable, default):
    folder = Path(
        os.environ.get(variable, Path(__file__).resolve().parents[2] / "shared" / default)
    )
    if not folder.is_dir():
        pytest.skip(f"no annotated footage: set {variable} to the folder in docs/figures.md")
    return folder


@pytest.fixture(scope="session")
def sequences():
    """The folder of short annotated sequences of real footage."""
    return _footage("MEANSHIFT_SEQUENCES", "sequences")


@pytest.fixture(scope="session")
def videos():
    """The folder of longer ones, with absences and crowds."""
    return _footage("MEANSHIFT_VIDEOS", "footage/tune")


@pytest.fixture
def graph():
    from support.graph import Graph

    with Graph() as graph:
        yield graph
