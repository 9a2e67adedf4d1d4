"""Records that numba can compile and mypy can check.

A subclass of ``Record`` is never instantiated. Its annotations lay out the rows of a structured array,
and stand as the type of one row, which numba passes as a pointer.

>>> class Node(Record):
...     key: int
...     parent: Int32
...     children: Annotated[Words, 4]
>>> nodes = new_records(Node, 10)
>>> nodes[3].parent = 7
>>> dtype_of(Node).itemsize, int(nodes[3].parent)
(48, 7)
"""

import functools
import operator
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Int32 = Annotated[int, np.int32]
Int16 = Annotated[int, np.int16]

_SCALARS = {int: np.int64, bool: np.bool_, float: np.float64}


class Record:
    """A field is ``int``, ``bool``, ``float``, ``Int32``, ``Int16``, or ``Annotated[array type, *shape]``."""


Row = TypeVar("Row", bound=Record)


class Records(Protocol[Row]):
    """A numpy array whose rows have the fields of ``Row``."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Row: ...

    def __setitem__(self, index: int, row: Row, /) -> None: ...


@functools.cache
def dtype_of(layout: type) -> np.dtype[Any]:
    fields = [(name, *_format_of(hint)) for name, hint in get_type_hints(layout, include_extras=True).items()]
    # Python gets the fields as attributes too. np.record is slower, and hides a field called "size".
    getters = {name: property(operator.itemgetter(name)) for name, *_ in fields}
    row = type(layout.__name__, (np.void,), {**getters, "__setattr__": np.void.__setitem__})
    return np.dtype((row, np.dtype(fields, align=True)))


def new_records(layout: type[Row], count: int) -> Records[Row]:
    """Rows of zeros. A page of them costs nothing until it is touched."""
    return cast("Records[Row]", np.zeros(count, dtype_of(cast(type, layout))))


def new_record(layout: type[Row]) -> Row:
    return new_records(layout, 1)[0]


def as_array(records: Records[Row]) -> NDArray[Any]:
    """The same memory, for slicing and whole columns."""
    return cast("NDArray[Any]", records)


def _format_of(hint: Any) -> tuple[Any, tuple[int, ...]]:
    """A field's element type and shape."""
    if get_origin(hint) is not Annotated:
        return _SCALARS[hint], ()
    base, *details = get_args(hint)
    if base is int:
        return details[0], ()
    element = get_args(base)[-1]  # NDArray[x] is ndarray[shape, dtype[x]], or an alias of it
    return (*get_args(element), element)[0], tuple(details)
