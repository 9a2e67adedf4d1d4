"""Getting the deals decided or played.

The ``ledger`` cuts a ``selection`` of deals into ``chunks``. The ``main_loop`` sends each to a ``worker``,
in one of the local ``pools`` or on a Dask ``cluster``. The ledger saves the replies and puts them in order.

What a user brings is in ``own_deals`` and ``own_players``.
"""
