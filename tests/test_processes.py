import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from klondike.processes import ENDED, Child, Parent


def test_a_child_answers_and_then_ends():
    with closing(Child(Parent.send, {"cards": 52})) as child:
        assert [child.inbox.get(timeout=60), child.inbox.get(timeout=60)] == [{"cards": 52}, ENDED]


def test_a_child_that_fails_ends():
    with closing(Child(Parent.send, "too", "many")) as child:
        assert child.inbox.get(timeout=60) is ENDED


def test_a_bundled_program_does_not_start_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(OSError, match="no Python"):
        Child(Parent.send, 1)


def test_a_script_with_no_guard_runs_once_and_its_child_ends_with_it(tmp_path):
    (tmp_path / "jobs.py").write_text("import time\ndef idle(parent): parent.send(1); time.sleep(600)")
    (tmp_path / "script.py").write_text(
        "import os, jobs; from klondike.processes import Child\n"
        "open(__file__ + '.runs', 'a').write('x')\n"
        "child = Child(jobs.idle); child.inbox.get(); print(child.process.pid, flush=True); os._exit(0)"
    )
    pid = int(subprocess.check_output([sys.executable, tmp_path / "script.py"]))
    assert (tmp_path / "script.py.runs").read_text() == "x"
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(600):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(pid)
            time.sleep(0.05)
