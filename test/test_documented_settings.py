"""config/tracker.yaml and the docs say what the settings declare."""

import re
from pathlib import Path

import pytest
import yaml

from meanshift_tracker_ros.nodes.support.settings import PlayerSettings, TrackerNodeSettings
from meanshift_tracker_ros.targeting.settings import TargetingSettings
from meanshift_tracker_ros.tracking.settings import TrackerSettings

ROOT = Path(__file__).resolve().parents[1]
TRACKER = TrackerNodeSettings.declared() | TrackerSettings.declared() | TargetingSettings.declared()


def test_the_config_file_has_every_parameter_with_its_default_and_description():
    text = (ROOT / "config" / "tracker.yaml").read_text()
    values = yaml.safe_load(text)["/**"]["ros__parameters"]
    assert values == {name: each.default for name, each in TRACKER.items()}
    comments = " ".join(re.findall(r"# (.*)", text))
    assert [name for name, each in TRACKER.items() if each.description not in comments] == []


def test_the_docs_have_every_parameter_with_its_default_values_and_description():
    tables = re.findall(
        r"\| Parameter \|.*\n.*\n((?:\|.*\n)*)", (ROOT / "docs" / "nodes.md").read_text()
    )
    for table, declared in zip(tables, (TRACKER, PlayerSettings.declared()), strict=True):
        rows = [
            [cell.strip() for cell in row.split("|")[1:-1]]
            for row in table.replace("`", "").splitlines()
        ]
        assert [row[0] for row in rows] == list(declared)
        for (_, default, values, meaning), each in zip(rows, declared.values(), strict=True):
            assert (yaml.safe_load(default), meaning) == (each.default, each.description)
            if each.limits:
                assert tuple(map(float, values.split(" to "))) == each.limits
            else:
                assert values == ", ".join(each.choices)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
