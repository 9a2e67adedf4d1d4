"""The referee: the rules in plain Python. It judges every solution, and shares no logic with an engine."""
