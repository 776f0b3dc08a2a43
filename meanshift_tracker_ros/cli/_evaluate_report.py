"""The HTML report of `evaluate`, drawn on several cores. Import it inside `run`."""

from functools import partial

from ..evaluation import report
from ..evaluation.assessment import Assessment, Progress
from ._jobs import run_tasks
from ._options import warn
from ._progress import Interruption


def draw(assessments: list[Assessment], jobs: int, interruption: Interruption) -> str:
    """A recording whose pictures fail, or are not begun before the interruption, has none."""
    tasks = [partial(_section_unless_stopped, each) for each in assessments]
    sections = run_tasks(tasks, jobs, interruption, "Drawing")
    for assessment, section in zip(assessments, sections, strict=True):
        if isinstance(section, Exception):
            assessment.notes.append(f"no pictures: {section}")
            warn(f"{assessment.plan.name}: {assessment.notes[-1]}")
    return report.page(assessments, [each if isinstance(each, str) else "" for each in sections])


def _section_unless_stopped(assessment: Assessment, progress: Progress) -> str:
    return report.section(assessment) if progress(0.0) else ""
