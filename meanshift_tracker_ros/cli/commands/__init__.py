"""One module a command: `add_arguments(parser)`, and `run(arguments)`, which gives the exit code.

A command imports NumPy and the like inside `run`, to keep `--help` quick.
"""
