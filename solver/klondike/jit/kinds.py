"""What the callers of kernels and the compiler tell each other."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Emit = Callable[..., Any]
Kinds = tuple[Any, ...]

ENTRY = "entry"  # the symbol of a kernel in its machine code
_NUMBERS = frozenset([int, float, bool])


class Helper(NamedTuple):
    """A function that compiled code may call. ``decorators`` explains the fields."""

    function: Callable[..., Any]
    inline: bool = True
    emit: Emit | None = None
    where: Callable[[str, list[str]], bool] | None = None
    choose: Callable[..., Callable[..., Any]] | None = None


HELPERS: list[Helper] = []  # those that numba has yet to hear of


class MachineCode(NamedTuple):
    symbols: list[str]  # that it needs from outside
    word_count: int  # of its arguments
    result: str  # as a format of ``struct``
    returns_tuple: bool
    object_file: bytes


def kinds_of(arguments: tuple[Any, ...], words: list[Any]) -> Kinds:
    """The types that a kernel is compiled for. Each number, and the address of each object, joins ``words``.

    A kind is ``int``, ``float`` or ``bool``; a record's dtype; an array's ``(ndarray, dtype, dimensions,
    is contiguous, is writeable)``; or a named tuple's ``(class, fields, kinds)``.
    """
    kinds: list[Any] = []
    for value in arguments:
        if (kind := type(value)) in _NUMBERS:
            kinds.append(kind)
            words.append(struct.unpack("q", struct.pack("d", value))[0] if kind is float else value)
        elif isinstance(value, np.ndarray):
            flags = value.flags
            kinds.append((np.ndarray, value.dtype, value.ndim, flags.c_contiguous, flags.writeable))
            words.append(id(value))
        elif isinstance(value, np.void):
            kinds.append(value.dtype)
            words.append(id(value))
        elif isinstance(value, tuple):
            kinds.append((kind, getattr(value, "_fields", ()), kinds_of(value, words)))
        else:  # one of numpy's numbers
            kinds += kinds_of((value.item(),), words)
    return tuple(kinds)
