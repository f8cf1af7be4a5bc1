"""Eight numbers as one value, with `+`, `-`, `*` and `/`, and plain memory at an address."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from online_perceptron.kernels.intrinsics import DOUBLE, multiply_add, operation
from online_perceptron.kernels.lanes import GROUP

INDEX = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, element: Any) -> None:
        super().__init__(f"eight_{element}")
        self.llvm = ir.VectorType(element, GROUP)


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.llvm)


singles, doubles, bits = Vector(ir.FloatType()), Vector(DOUBLE), Vector(INDEX)


def _overload(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: a if isinstance(a, Vector) and a == b else None)
    lower_builtin(symbol, Vector, Vector)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_overload(operator.add, "fadd")
_overload(operator.sub, "fsub")
_overload(operator.mul, "fmul")
_overload(operator.truediv, "fdiv")


def _memory(element: Any) -> Any:
    """A function from an address, or a field of the lanes, to a pointer that can be indexed."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (source,), pointer = signature.args, context.get_value_type(signature.return_type)
        if isinstance(source, types.Array):
            return builder.bitcast(context.make_array(source)(context, builder, values[0]).data, pointer)
        return builder.inttoptr(values[0], pointer)

    return intrinsic(lambda typing, source: (types.CPointer(element)(source), lower))


singles_at, doubles_at, bits_at = _memory(singles), _memory(doubles), _memory(bits)
floats_at, halves_at, words_at = _memory(types.float32), _memory(types.int32), _memory(types.int64)

narrow = operation(singles, doubles)(lambda builder, x: builder.fptrunc(x, singles.llvm))
widen = operation(doubles, singles)(lambda builder, x: builder.fpext(x, doubles.llvm))
fused = operation(singles, singles, singles, singles)(multiply_add)
next_bits = operation(bits, bits)(lambda builder, x: builder.add(x, x))


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, GROUP)(None), value, INDEX(0))
    return builder.shuffle_vector(first, first, bits.llvm(None))


def _unary(builder: Any, name: str, value: Any) -> Any:
    kind = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [value])


repeat = operation(doubles, types.float64)(_repeated)
root = operation(doubles, doubles)(lambda builder, x: _unary(builder, "llvm.sqrt.v8f64", x))
magnitude = operation(doubles, doubles)(lambda builder, x: _unary(builder, "llvm.fabs.v8f64", x))


@operation(types.none)
def keep_loop_rolled(builder: Any) -> None:
    """Forbid copies of this loop's body, which would not fit in sixteen registers."""
    builder.call(
        ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", ""), [], attrs=["convergent", "nounwind"]
    )


@operation(singles, bits, singles, singles)
def choose(builder: Any, selector: Any, if_set: Any, if_clear: Any) -> Any:
    """Select by the top bit."""
    return builder.select(builder.icmp_signed("<", selector, bits.llvm(None)), if_set, if_clear)


@operation(doubles, bits, bits, types.int32)
def sign_product(builder: Any, a: Any, b: Any, count: Any) -> Any:
    """The dot product of the ±1 vectors that the top `count` bits stand for."""
    differences = builder.lshr(builder.xor(a, b), _repeated(builder, builder.sub(INDEX(32), count)))
    unlike = _unary(builder, "llvm.ctpop.v8i32", differences)
    return builder.sitofp(builder.sub(_repeated(builder, count), builder.add(unlike, unlike)), doubles.llvm)
