"""Eight doubles at once, for the kernels. LLVM maps them onto whatever vector unit the processor has.

Collision tests are short loops whose branches cannot be predicted, which numba does not vectorise. `load`
gives a value that takes +, -, *, and <= or > against another or a number. A comparison gives an integer
with one bit per lane.
"""

import operator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, models, overload, register_model

SHIFT = 3
WIDTH = 1 << SHIFT
ALL = 2**WIDTH - 1

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType(f"lanes({__name__})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, numbers: Any, at: Any) -> Any:
    """`numbers[at : at + 8]`, all of which must exist."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(numbers)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())
        return builder.load(address, align=8)

    return _LANES(numbers, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_: Any, bits: Any) -> Any:
    """The index of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _broadcast(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)([0] * WIDTH))


def _define(function: Any, instruction: str) -> None:
    compares = instruction in ("<=", ">")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b = (_broadcast(builder, argument) for argument in arguments)
        if not compares:
            return getattr(builder, instruction)(a, b)
        bits = builder.bitcast(builder.fcmp_ordered(instruction, a, b), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    @intrinsic  # type: ignore[untyped-decorator]
    def apply(_: Any, a: Any, b: Any) -> Any:
        return (types.int64 if compares else _LANES)(a, b), generate

    def implement(a: Any, b: Any) -> Any:
        return apply(a, b)

    def choose(a: Any, b: Any) -> Any:
        return implement if _LANES in (a, b) and {a, b} <= {_LANES, types.float64} else None

    overload(function, jit_options={"forceinline": True, "no_cpython_wrapper": True})(choose)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.le, "<=")
_define(operator.gt, ">")
