"""Players that the user writes: finding one by name, naming one, and sending one to other processes."""

import importlib
import os
import sys
import traceback
from functools import cached_property, reduce
from typing import Any

from klondike.batch.running import player_pickles
from klondike.batch.running.player_prints import prints_diverted
from klondike.errors import KlondikeError
from klondike.players import AnyPlayer, BuiltInPlayer, PlayerError
from klondike.text import printable, quoted

_MAX_NAME_LENGTH = 100
_RUN_IT_HERE = "run it here, with one job and no timeout"


class OwnPlayer:
    """A user's callable and its name. It pickles with its code, so workers need not be able to import it."""

    def __init__(self, function: AnyPlayer, name: str | None = None, reference: str | None = None) -> None:
        self._reference = reference
        self.name = printable(name or _name_of(function))[:_MAX_NAME_LENGTH]
        if isinstance(function, type):
            raise KlondikeError(f"the player {self.name} is a class; give an instance of it")
        if not callable(function):
            raise KlondikeError(
                f"the player {self.name} is of type {type(function).__name__}, not a function"
            )
        self.function = function

    @property
    def version(self) -> str | None:
        """The callable's own ``version`` attribute, if it has one."""
        version = getattr(self.function, "version", None)
        return None if version is None else printable(str(version))[:_MAX_NAME_LENGTH]

    @cached_property
    def function(self) -> AnyPlayer:
        """In another process, it is unpickled on first use, where a failure can be reported."""
        try:
            if self._pickled is None:
                return load_player(str(self._reference)).function
            return player_pickles.loads(self._pickled)
        except Exception as error:
            cause = error if isinstance(error, KlondikeError) else _traceback_of(error)
            raise PlayerError(
                f"a worker cannot load the player {self.name}. Install its modules on every worker, "
                f"or {_RUN_IT_HERE}\n{cause}"
            ) from None

    @cached_property
    def _pickled(self) -> bytes | None:
        """``None`` if the workers must import it."""
        try:
            return player_pickles.dumps(self.function)
        except Exception as error:
            if self._reference:
                return None
            raise KlondikeError(
                f"the player {self.name} cannot be sent to workers ({error}); give it as 'MODULE:NAME' for "
                f"them to import, or {_RUN_IT_HERE}"
            ) from None

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "_reference": self._reference, "_pickled": self._pickled}


def load_player(reference: str) -> OwnPlayer:
    """Import ``MODULE:NAME``, from the current folder if it is there, or run ``FILE.py:NAME``."""
    source, _, name = reference.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise KlondikeError(f"{quoted(reference)} names no player; write MODULE:NAME, as in my_player:choose")
    with prints_diverted():
        module = _import(source)
        try:
            function = reduce(getattr, name.split("."), module)
        except AttributeError:
            raise KlondikeError(f"{printable(source)} has nothing called {name}") from None
    return OwnPlayer(function, f"{module.__name__}:{name}", reference)


def _import(source: str) -> Any:
    folder, module_name = os.getcwd(), source
    if source.endswith(".py") and os.path.isfile(source):
        folder, module_name = os.path.split(os.path.abspath(source.removesuffix(".py")))
    elif not all(part.isidentifier() for part in source.replace("-", "_").split(".")):
        raise KlondikeError(f"there is no module or Python file called {quoted(source)}")
    sys.path.insert(0, folder)
    try:
        importlib.invalidate_caches()
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            raise KlondikeError(f"there is no module or Python file called {quoted(source)}") from None
        raise PlayerError(f"cannot import {printable(source)}\n{_traceback_of(error)}") from error
    finally:
        # The player may import more later. At the end of the path, the folder hides no library.
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
    file = os.path.join(folder, f"{module_name}.py")
    imported = getattr(module, "__file__", None) or ""
    if os.path.isfile(file) and os.path.realpath(imported) != os.path.realpath(file):
        raise KlondikeError(f"another module is called {module_name} already; rename {printable(file)}")
    return module


def _traceback_of(error: BaseException) -> str:
    """Without the frames of the import system and our own."""
    report = traceback.TracebackException.from_exception(error)
    ours = (__file__, player_pickles.__file__, importlib.__file__)
    report.stack[:] = [
        frame for frame in report.stack if frame.filename not in ours and frame.filename[0] != "<"
    ]
    return "\n".join(map(printable, "".join(report.format()).splitlines()))


def _name_of(function: object) -> str:
    """``module:name`` of a function, or of the class of a callable object."""
    if isinstance(function, BuiltInPlayer):  # with another aim than the run's
        return f"klondike:{function.name}-for-{'cards' if function.best_score else 'a-win'}"
    named = getattr(function, "func", function)  # inside a functools.partial
    named = named if hasattr(named, "__qualname__") else type(named)
    return f"{named.__module__}:{named.__qualname__.rpartition('<locals>.')[2]}"
