"""The expert under a pass limit, where the stock starts unseen. It builds on ``expert``."""
