"""Has numba turn a kernel into an object file. Only this module imports numba, or uses its private names."""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import event
from numba.core.cgutils import alloca_once_value, for_range
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global
from numba.extending import intrinsic, lower_builtin, models, overload, register_model, type_callable

from klondike.jit.kinds import ENTRY, HELPERS, Helper, Kinds, MachineCode

__all__ = ["alloca_once_value", "call_around_compiling", "for_range", "global_compiler_lock", "machine_code"]

# Without numba's runtime no reference is counted, and nothing can be allocated.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
_WORD = ir.IntType(64)
_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean}
# Words after an object's header, as numpy's C interface fixes them: of an array, and of a record.
_DATA, _SHAPE, _STRIDES, _RECORD_DATA = 0, 2, 3, 1

cpu_target.target_context.refresh()  # which tells LLVM where numba's C functions are


def machine_code(function: Callable[..., Any], kinds: Kinds) -> MachineCode:
    """Code that calls ``function`` with the words of ``kinds_of``."""
    while HELPERS:
        _register(HELPERS.pop())
    arguments, places = types.Tuple(tuple(map(_type_of, kinds))), itertools.count()

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = (_word_at(builder, values[0], index) for index in places)
        return _value_of(context, builder, arguments, words)

    unpacked = intrinsic(lambda typing_context, address: (arguments(types.int64), emit))
    entry = _dispatcher(lambda address: function(*unpacked(address)), inline=False)
    entry.compile((types.int64,))
    [compiled] = entry.overloads.values()
    JITCodeLibrary._optimize_final_module(compiled.library)
    module = compiled.library._final_module
    module.get_function(compiled.fndesc.llvm_func_name).name = ENTRY
    if any(variable.name.startswith("numba.dynamic") for variable in module.global_variables):
        raise TypeError(f"{function} holds addresses that are valid only in this process")

    outside = [each.name for each in module.functions if each.is_declaration]
    result = compiled.signature.return_type
    parts = result if isinstance(result, types.BaseTuple) else [] if result == types.none else [result]
    return MachineCode(
        symbols=[name for name in outside if not name.startswith("llvm.")],
        word_count=next(places),
        result="".join(np.dtype(str(types.unliteral(part))).char for part in parts),
        returns_tuple=parts is result,
        object_file=compiled.library.codegen._tm.emit_object(module),
    )


def call_around_compiling(before: Callable[[], None], after: Callable[[], None]) -> None:
    """That includes a user's own functions. The calls nest."""
    methods = {"on_start": lambda *_: before(), "on_end": lambda *_: after()}
    event.register("numba:compiler_lock", type("Listener", (event.Listener,), methods)())


def _type_of(kind: Any) -> Any:
    if isinstance(kind, np.dtype):
        return numba.from_dtype(kind)
    if not isinstance(kind, tuple):
        return _NUMBERS[kind]
    if kind[0] is np.ndarray:
        _, dtype, dimensions, is_contiguous, is_writeable = kind
        return types.Array(
            numba.from_dtype(dtype), dimensions, "C" if is_contiguous else "A", not is_writeable
        )
    return types.BaseTuple.from_types(list(map(_type_of, kind[2])), kind[0])


def _value_of(context: Any, builder: Any, of_type: Any, words: Iterator[Any]) -> Any:
    """Build an argument from the next words. An array or a record is read from its Python object."""
    if isinstance(of_type, types.BaseTuple):
        return context.make_tuple(builder, of_type, [_value_of(context, builder, t, words) for t in of_type])
    word, wanted = next(words), context.get_value_type(of_type)
    if of_type in _NUMBERS.values():
        return builder.trunc(word, wanted) if of_type == types.boolean else builder.bitcast(word, wanted)
    fields = builder.add(word, _WORD(object.__basicsize__))
    if isinstance(of_type, types.Record):
        return builder.inttoptr(_word_at(builder, fields, _RECORD_DATA), wanted)
    array = context.make_array(of_type)(context, builder)
    shape, strides = (
        [_word_at(builder, _word_at(builder, fields, field), axis) for axis in range(of_type.ndim)]
        for field in (_SHAPE, _STRIDES)
    )
    data = builder.inttoptr(_word_at(builder, fields, _DATA), array.data.type)
    size = context.get_abi_sizeof(context.get_data_type(of_type.dtype))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


def _word_at(builder: Any, address: Any, index: int) -> Any:
    return builder.load(builder.gep(builder.inttoptr(address, _WORD.as_pointer()), [_WORD(index)]))


def _register(helper: Helper) -> None:
    function = helper.function
    _, processor, features = cpu_target.target_context.codegen().magic_tuple()
    if helper.choose:
        overload(function, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(helper.choose)
    elif helper.emit and (not helper.where or helper.where(processor, features.split(","))):
        _register_emitted(function, helper.emit)
    else:
        infer_global(function, _HelperType(_dispatcher(inspect.unwrap(function), helper.inline)))


def _register_emitted(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    result = types.none if inspect.signature(function).return_annotation is None else types.int64

    @functools.wraps(function)
    def typed(*given: Any) -> Any:
        assert all(each.layout == "C" for each in given if isinstance(each, types.Array))
        return result(*(each if isinstance(each, types.Array) else types.int64 for each in given))

    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [
            context.make_array(each)(context, builder, value).data if isinstance(each, types.Array) else value
            for each, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *arguments) or context.get_dummy_value()

    type_callable(function)(lambda context: typed)
    lower_builtin(function, types.VarArg(types.Any))(lowered)


def _dispatcher(function: Callable[..., Any], inline: bool) -> Any:
    """Compiles ``function`` as far as LLVM's code.

    ``register_jitable`` would compile a helper again for each kind of caller, and optimise and emit it with
    all its callees at every level of nesting.
    """
    return numba.njit(pipeline_class=_HelperCompiler, forceinline=inline, **_OPTIONS)(function)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's LLVM code, which is only ever linked into kernels."""

    def _optimize_final_module(self) -> None:
        """The kernel is optimised whole, with its helpers."""

    def _finalize_final_module(self) -> None:
        self._finalized = True  # with no machine code


def _skip_machine_code(library: _HelperLibrary, description: Any, environment: Any) -> Callable[[], None]:
    library._ensure_finalized()
    return [].clear  # numba files a compiled function under a unique built-in one, which we never call


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, context: Any, library: Any, *others: Any) -> None:
        super().__init__(typing_context, context, _HelperLibrary(context.codegen(), "helper"), *others)
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=_skip_machine_code)


class _HelperType(types.Dispatcher):  # type: ignore[misc]
    """The type of a helper in compiled code. It is not compiled anew for each constant argument."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher)
        self._kept_alive = dispatcher  # numba holds it only weakly

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        named = {name: types.unliteral(kind) for name, kind in dict(kws).items()}
        return super().get_call_type(context, tuple(map(types.unliteral, args)), named)


register_model(_HelperType)(models.OpaqueModel)
