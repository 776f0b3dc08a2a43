"""Where the target is, and where to expect it next."""

from ...imaging.box import Box
from ...imaging.frame import Frame

# The window moves ahead by this share of the recent motion; more would follow a camera's shake.
LEAD = 0.25


class Motion:
    """`box` may reach past the image's edge, and `visible` is the part that shows."""

    def __init__(self, box: Box) -> None:
        self.box = self.visible = box
        self.velocity = 0.0, 0.0

    def expected(self) -> Box:
        (x, y, w, h), (across, down) = self.box, self.velocity
        return Box(x + LEAD * across, y + LEAD * down, w, h)

    def move(self, box: Box, frame: Frame) -> None:
        (x, y), (old_x, old_y), (across, down) = box.centre, self.box.centre, self.velocity
        self.velocity = (across + x - old_x) / 2, (down + y - old_y) / 2
        self.box, self.visible = box, box.intersection(frame.bounds)

    def jump_to(self, visible: Box) -> None:
        """Stand still where the visible part is `visible`; the part past the edge goes along."""
        old, self.visible, self.velocity = self.visible, visible, (0.0, 0.0)
        if visible != old:
            own = self.box.relative_to(old)
            x, y, w, h = own.rescaled(visible.w / old.w, visible.h / old.h)
            self.box = Box(visible.x + x, visible.y + y, w, h)
