"""A model from a cropped picture, which shows nothing of the target's surroundings."""

from ....imaging.box import Box
from ....imaging.frame import Frame
from ...settings import TrackerSettings
from ..appearance.model import Model
from ..parameters import AdaptiveParameters

_SIDE, _STAGE = 64, 384


def model_of_picture(
    picture: Frame, scene: Frame, settings: TrackerSettings, parameters: AdaptiveParameters
) -> Model:
    """Learn the picture in front of `scene`, the place where it is to be found."""
    stage = scene.sample(scene.bounds, (_STAGE, _STAGE))
    shrink = _SIDE / max(picture.width, picture.height)
    w, h = (max(round(side * shrink), 2) for side in (picture.width, picture.height))
    x, y = (_STAGE - w) // 2, (_STAGE - h) // 2
    stage[y : y + h, x : x + w] = picture.sample(picture.bounds, (w, h))
    return Model.of(Frame.of(stage), Box(x, y, w, h), settings, parameters)


def first_guess(picture: Frame, scene: Frame) -> Box:
    """The picture's own size, unless that fills more than half of the scene, as a photo's does."""
    shrink = min(scene.width / picture.width / 2, scene.height / picture.height / 2, 1)
    return Box.around(scene.bounds.centre, shrink * picture.width, shrink * picture.height)
