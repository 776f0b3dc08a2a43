"""How targets are chosen."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True)
class TargetingSettings(Settings):
    max_targets: int = setting(
        1,
        "How many targets there may be. "
        "With 1 a new target replaces the old; with more it is added.",
        limits=(1, 1000),
    )
    history_seconds: float = setting(
        3.0,
        "How long frames are kept for targets that name a past frame. "
        "Longer accepts slower detectors.",
        limits=(0.0, 60.0),
    )
    history_megabytes: int = setting(
        128,
        "Memory for those frames; beyond it they are thinned. More suits 4K cameras.",
        limits=(0, 16384),
    )
    stamp_tolerance: float = setting(
        0.1,
        "Seconds by which a target's stamp may miss a kept frame. "
        "More stretches the history, but starts further from a moving target.",
        limits=(0.0, 10.0),
    )
    catch_up_frames: int = setting(
        30,
        "The time budget for reaching the present from a past frame, in tracker updates. "
        "More skip fewer frames, but delay the next box.",
        limits=(1, 1000),
    )
    acquire: str = setting(
        "once",
        "When a detection becomes a target: once (the first target only), "
        "always (whenever there is none in view) or manual (only when clicked). "
        "With max_targets above 1, once and always take every detection.",
        choices=("once", "always", "manual"),
    )
    target_class: str = setting(
        "",
        "Classes of detections to acquire, by name or number, with commas between. "
        "Empty takes any.",
    )
    min_score: float = setting(
        0.3,
        "Detections that score less are ignored. Higher ignores more false ones.",
        limits=(0.0, 1.0),
    )
    max_unsupported_frames: int = setting(
        30,
        "The only target, or one that you chose, is lost when the detector misses it "
        "three times in a row and for this many frames. More forgives a flickering detector.",
        limits=(0, 1_000_000),
    )
    max_misses: int = setting(
        1,
        "Any other target is lost when more messages in a row than this lack it, "
        "or one sooner at the edge or behind another. "
        "More forgives a flickering detector, but keeps wrong boxes longer.",
        limits=(0, 1000),
    )
    max_lost_frames: int = setting(
        300,
        "A target that the detector started ends after this many frames lost. "
        "More gives its id back after a longer absence.",
        limits=(0, 1_000_000),
    )
