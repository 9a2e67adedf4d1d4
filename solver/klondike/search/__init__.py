"""The solver. Importing this package does not import numba; starting a search does."""
