"""Running many deals, storing their results and reporting on them.

The deals of a ``selection`` are cut into chunks by the ``ledger``. The ``runner`` hands those to the
``pools`` (or the ``cluster``) of each ``worker``, and the ledger puts what comes back in order and in the
``store``. Results travel as arrays of ``records``, so no Python runs for a single deal.
"""
