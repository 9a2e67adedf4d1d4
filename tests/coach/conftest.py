import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
