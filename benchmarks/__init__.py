"""Measurements of the package. From the repository's root: `python -m benchmarks.NAME`."""
