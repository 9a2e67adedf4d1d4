"""The game that a person plays. A ``Session`` holds its state; ``line_mode`` and ``screen`` show it."""
