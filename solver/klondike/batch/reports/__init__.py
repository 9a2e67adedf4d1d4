"""Results as people and programs get them.

Python gets a ``finished_run``. A results file is read into a ``file_summary``, with a ``run_summary`` for
each of its runs, and the ``as_`` modules write those out.
"""
