"""Files in and out: the formats of deals, moves and rules, and lenient readers of text and JSON."""
