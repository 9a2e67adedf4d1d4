"""The kernels of the environment: games whose moves an agent chooses, a step at a time."""
