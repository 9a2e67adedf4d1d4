"""numba's plumbing, which every engine shares. It knows no cards.

Compiled code is free functions over records and arrays that Python allocates. It uses ``int64`` throughout,
since numba silently turns a mix with ``uint64`` into floats. It never allocates, and never recurses, since
a cached recursive function can crash when it is loaded.
"""
