import pytest


@pytest.fixture
def notices(caplog):
    """What the readers tell the user, in ``notices.text``."""
    caplog.set_level("INFO", "klondike")
    return caplog
