"""Vectors of 32 floats for use inside kernels, which compile to the machine's SIMD instructions.

Numba vectorises only long loops, and a loop over a model's tags is short. A kernel that uses
lanes goes through a row of tags in blocks of LANES, which is nearly always one block.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from aetagger.kernels import Floats, Index, Ints

LANES = 32
Lanes = NewType("Lanes", object)

_CACHE_LINE = 64  # bytes
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT, _BYTES = ir.IntType(32), cgutils.voidptr_t
_FLAGS = ("contract", "nnan", "nsz")


def lane_rows(rows: int, columns: int) -> Floats:
    """Return an empty array whose rows are whole blocks, and begin on a cache line."""
    width = -(-columns // LANES) * LANES
    memory = np.empty(rows * width * 4 + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return np.ndarray((rows, width), np.float32, memory, start)


def padded(values: Floats, filler: float) -> Floats:
    """Return a copy of a table as lane rows, with `filler` in the spare columns."""
    rows = lane_rows(*values.shape)
    rows[:, values.shape[1] :] = filler
    rows[:, : values.shape[1]] = values
    return rows


class _LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType("lanes")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    item = cgutils.get_item_pointer(context, builder, signature.args[0], array, arguments[1:3])
    return builder.bitcast(item, _VECTOR.as_pointer())


def _load(_: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(types.float32[:, ::1], types.intp, types.intp), emit


def _store(_: Any, array: Any, row: Any, column: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.none(types.float32[:, ::1], types.intp, types.intp, _LANES), emit


def _prefetch(_: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), _BYTES)
        shape = ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [_BYTES], shape)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])  # to read, keep close, data

    return types.none(array, types.intp, types.intp), emit


def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return _shuffled(builder, first, [0] * LANES)

    return _LANES(types.float32), emit


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, LANES)(order))


def _sum(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=_FLAGS)


def _product(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right, flags=_FLAGS)


def _greater(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right, flags=_FLAGS), left, right)


def _lane_by_lane(operation: Callable[..., Any]) -> Callable[[Lanes, Lanes], Lanes]:
    def typed(_: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, pair: operation(builder, *pair)

    return cast(Callable[[Lanes, Lanes], Lanes], intrinsic(typed))


def _across_lanes(operation: Callable[..., Any]) -> Callable[[Lanes], np.float32]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, half = arguments[0], LANES // 2
        while half:
            swapped = _shuffled(builder, vector, [lane ^ half for lane in range(LANES)])
            vector, half = operation(builder, vector, swapped), half // 2
        return builder.extract_element(vector, _INT(0))

    def typed(_: Any, lanes: Any) -> Any:
        return types.float32(_LANES), emit

    return cast(Callable[[Lanes], np.float32], intrinsic(typed))


# Neither checks bounds: LANES values from (row, column) on must lie within the array.
load: Callable[[Floats, Index, Index], Lanes] = intrinsic(_load)
store: Callable[[Floats, Index, Index, Lanes], None] = intrinsic(_store)
# Asks for one cache line ahead of its use. Any place will do.
prefetch: Callable[[Floats | Ints, Index, Index], None] = intrinsic(_prefetch)
splat: Callable[[float | np.float32], Lanes] = intrinsic(_splat)
add, multiply, maximum = map(_lane_by_lane, (_sum, _product, _greater))
total, highest = map(_across_lanes, (_sum, _greater))
