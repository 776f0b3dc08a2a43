import re
from pathlib import Path

import yaml

from meanshift_tracker_ros.following.settings import FollowerSettings, LocatorSettings

ROOT = Path(__file__).parents[2]
DECLARED = LocatorSettings.declared() | FollowerSettings.declared()


def test_the_parameter_file_holds_every_default_under_its_description():
    text = (ROOT / "config/follow.yaml").read_text()
    values = yaml.safe_load(text)["/**"]["ros__parameters"]
    assert values == {name: each.default for name, each in DECLARED.items()}
    unwrapped = re.sub(r"\s+(# )?", " ", text)
    for name, each in DECLARED.items():
        assert f"{each.description} {name}:" in unwrapped
