"""Results as people and programs get them: text, JSON, CSV, plots and ``Run``."""
