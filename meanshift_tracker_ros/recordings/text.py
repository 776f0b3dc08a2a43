"""Text files as people save them."""

import zipfile
from contextlib import suppress
from pathlib import Path


def read_text(path: Path | zipfile.Path) -> str:
    with suppress(UnicodeDecodeError):
        text = path.read_text(encoding="utf-8-sig")
        if "\0" not in text:  # UTF-16 may decode too, with a zero byte beside each letter
            return text
    raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8")
