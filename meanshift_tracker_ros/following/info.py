"""What the tracker's node knows and the locator adds, for those after them."""

from typing import NamedTuple


class Info(NamedTuple):
    target: str = ""  # another for each new target; empty without one
    clicked: bool = False  # whether the box was guessed from a click, and so may hold only a part
    width: int = 0  # of the image; 0 before the first
    height: int = 0
    repeated: int = 0  # while images repeat byte for byte, the number of the first; else 0
    cameras: int = 1  # publishers on the image's topic
    side: int = 0  # of the image, where depth last showed a lost target: -1 is left and 1 right
