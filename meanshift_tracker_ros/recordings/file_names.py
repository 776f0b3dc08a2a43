"""File names for libraries that read meanings into them, or crash on those that are not UTF-8."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def plainly_named(path: Path) -> Iterator[str]:
    """A link to `path`, which need not exist yet. Only the suffix is kept, if it is plain."""
    with TemporaryDirectory() as folder:
        plain = path.suffix.isascii() and path.suffix[1:].isalnum()
        link = Path(folder, f"file{path.suffix * plain}")
        link.symlink_to(path.absolute())
        yield str(link)
