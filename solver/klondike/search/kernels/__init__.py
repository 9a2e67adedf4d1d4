"""The compiled search: free functions over plain arrays that Python allocates and checks.

Kernels use ``int64`` throughout, never allocate, never recurse, and return after a budget of positions
so that Python can keep time, grow tables and see Ctrl-C.
"""
