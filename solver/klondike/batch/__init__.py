"""Running many deals, storing their results and reporting on them.

The ``ledger`` cuts a ``selection`` of deals into chunks. The ``runner`` sends each chunk to a ``worker``,
in a local pool (``pools``) or on a Dask ``cluster``. The ledger puts the results back in order and saves them
in the ``store``. Results travel as numpy arrays of ``records``, so that no Python code runs for each deal.

What a user brings is in ``own_deals`` and ``own_players``. What a user gets is a ``run`` or a ``report``.
"""
