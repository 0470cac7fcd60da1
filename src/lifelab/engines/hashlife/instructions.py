"""Three things that processors do in one instruction and Numba has no word for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifelab.engines.jit import intrinsic


@intrinsic
def prefetch(_: object, array: object, index: object) -> object:
    """Start bringing `array[index]` into the cache, and go on without waiting for it."""

    def emit(context: Any, builder: Any, _: object, values: Any) -> None:  # noqa: ANN401
        items = context.make_array(array)(context, builder, values[0])
        offset = builder.mul(values[1], builder.extract_value(items.strides, 0))
        address = builder.gep(builder.bitcast(items.data, cgutils.voidptr_t), [offset])
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, keep near, data
        shape = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(array, types.uint64), emit


@intrinsic
def popcount(_: object, word: object) -> object:
    """How many bits are set."""

    def emit(_: object, builder: Any, __: object, values: Any) -> object:  # noqa: ANN401
        return builder.ctpop(values[0])

    return types.int64(types.uint64), emit


@intrinsic
def folded_product(_: object, a: object, b: object) -> object:
    """The two halves of a 128-bit product, XORed: each bit depends on all of both factors."""

    def emit(_: object, builder: Any, __: object, values: Any) -> object:  # noqa: ANN401
        word, wide = ir.IntType(64), ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        high = builder.lshr(product, wide(64))
        return builder.trunc(builder.xor(product, high), word)

    return types.uint64(types.uint64, types.uint64), emit
