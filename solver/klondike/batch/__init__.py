"""Many deals at once. ``api`` is the way in from Python.

``running`` gets the deals decided, ``results`` keeps what came of each, and ``reports`` shows that.
Running and reports meet only in the results, which travel as numpy arrays, so no Python runs for each deal.
"""
