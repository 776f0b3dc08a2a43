"""Markdown tables, as docs/figures.md has them."""

from collections.abc import Iterable, Sequence


def print_table(titles: Sequence[str], rows: Iterable[Iterable[str]]) -> None:
    print("|", " | ".join(titles), "|\n|" + "---|" * len(titles))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
