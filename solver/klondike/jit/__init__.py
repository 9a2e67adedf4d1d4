"""Compiles kernels with numba, keeps their machine code, and calls it. It knows no cards.

Compiled code is free functions over records and arrays that Python allocates. It uses ``int64`` throughout,
since numba silently turns a mix with ``uint64`` into floats. It never allocates, raises or recurses.
"""
