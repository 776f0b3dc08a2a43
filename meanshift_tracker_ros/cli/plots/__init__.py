"""The plots that `explain` and `segment` draw."""
