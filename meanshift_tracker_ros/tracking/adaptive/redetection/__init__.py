"""Finding a lost target again, and nothing else in its place."""
