"""The parts of `tracker_node`, one for each group of its topics."""
