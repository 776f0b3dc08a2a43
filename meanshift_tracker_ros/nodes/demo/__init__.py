"""The simulated robot, and the private graph that the demo runs it on."""
