"""Keeping commands from destroying files."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

STANDARD_OUTPUT = Path("/dev/stdout")
_BAG_SUFFIXES = {".yaml", ".db3", ".mcap", ".zstd"}


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace outputs that exist")


def add_plot(parser: argparse._ActionsContainer, default: str) -> None:
    about = f"the plot, as .png, .jpg, .svg or .pdf (default: {default})"
    parser.add_argument("-o", "--output", type=Path, default=default, metavar="FILE", help=about)


def output_path(text: str) -> Path:
    """An argument type for a file, where `-` is standard output."""
    return STANDARD_OUTPUT if text == "-" else Path(text)


def check_outputs(
    outputs: Iterable[Path | None],
    inputs: Iterable[str | Path | None],
    force: bool,
    bag: Path | None = None,
) -> None:
    """Refuse outputs that would harm an input, each other, or without `force` anything else.

    `bag` is one more output, and the only one that may replace a folder: an older bag.
    """
    from ...recordings.labels.files import is_label_file

    sources = [Path(each).resolve() for each in inputs if each and Path(each).exists()]
    taken: list[Path] = []
    for output in filter(None, [*outputs, bag]):
        place = output.resolve()
        if _is_stream(output) and output != STANDARD_OUTPUT:
            continue
        if any(place.is_relative_to(each) or each.is_relative_to(place) for each in taken):
            raise ValueError(f"{output} is named for two outputs")
        taken.append(place)
        if output == STANDARD_OUTPUT:
            continue
        for source in sources:
            if place.exists() and (place.samefile(source) or _is_part_of(place, source)):
                raise ValueError(f"{output} is an input, or part of one: choose another output")
        if place.is_dir() and not (output is bag and _is_bag(place)):
            raise ValueError(
                f"{output} is a folder, which is never replaced: choose another output"
            )
        if place.is_file() and (is_label_file(output) or is_label_file(place)):
            raise ValueError(f"{output} holds labels, which are never replaced: choose another")
        if place.exists() and not force:
            raise ValueError(f"{output} exists: choose another output, or add --force")
        folder = next(each for each in place.parents if each.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise ValueError(f"{output} cannot be written: {folder} is no writable folder")


@contextmanager
def staged(output: Path, is_partial: Callable[[], bool] = lambda: False) -> Iterator[Path]:
    """Where to write `output`. It takes its place at the end, so a failure replaces nothing.

    Nor does a result that `is_partial` by then: it goes beside an older one.
    """
    if _is_stream(output):
        yield output
        return
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=output.parent) as folder:
        draft = Path(folder, output.name)
        yield draft
        if not draft.exists():
            return
        if is_partial():
            older = f"{output.name} is left as it was; " if output.exists() else ""
            if older:
                output = free_name(output, ".partial")
            print(f"{older}the partial result is in {output}", file=sys.stderr)
        if output.is_dir():
            shutil.rmtree(output)
        elif draft.is_dir():
            output.unlink(missing_ok=True)
        draft.replace(output)


def discard_standard_output() -> None:
    """Once its reader, such as `head`, has enough. Python must not flush to it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def free_name(path: Path, tag: str) -> Path:
    """`path` with `tag` before its suffix and, if that is taken, a number: `a.partial_2.csv`."""
    names = (f"{path.stem}{tag}{f'_{copy}' if copy > 1 else ''}{path.suffix}" for copy in count(1))
    return next(each for each in map(path.with_name, names) if not each.exists())


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo() or path == STANDARD_OUTPUT


def _is_bag(folder: Path) -> bool:
    files = list(folder.iterdir())
    whole = not files or folder / "metadata.yaml" in files
    return whole and all(each.is_file() and each.suffix in _BAG_SUFFIXES for each in files)


def _is_part_of(place: Path, source: Path) -> bool:
    """Results may be kept inside a recording's folder; its pictures, bags and labels may not go."""
    is_result = place.suffix in {".csv", ".json", ".html"} and "truth" not in place.name.lower()
    return source.is_relative_to(place) or (place.is_relative_to(source) and not is_result)
