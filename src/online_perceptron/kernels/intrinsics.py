"""The few operations that numba lacks, written in LLVM's own terms."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from online_perceptron import maths
from online_perceptron.kernels.lanes import GROUP, LAYOUT

NUMBERS = (types.Integer, types.Float, types.Boolean)
DOUBLE, WORD = ir.DoubleType(), ir.IntType(64)


def operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of numba's out of one that emits instructions for fixed argument types."""

    def declare(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = cgutils.unpack_tuple(builder, values[0])
            pairs = zip(given, signature.args[0], arguments, strict=True)
            value = emit(builder, *(context.cast(builder, *pair) for pair in pairs))
            return context.get_dummy_value() if result is types.none else value

        def typed(typing: Any, *given: Any) -> Any:
            return result(types.StarArgTuple.from_types(given)), lower

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return declare


def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    name = "llvm.fmuladd." + {"double": "f64", "float": "f32"}.get(str(a.type), "v8f32")
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(a.type, [a.type] * 3), name)
    return builder.call(function, [a, b, c])


@intrinsic
def polynomial(typing: Any, x: Any, coefficients: Any) -> Any:
    """Estrin's scheme: its chain of dependent steps is only log₂ of the degree long."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        power, given = values[0], cgutils.unpack_tuple(builder, values[1])
        terms = [context.cast(builder, term, types.float64, x) for term in given]
        while len(terms) > 1:
            pairs = zip(terms[::2], terms[1::2], strict=False)
            odd = terms[-1:] if len(terms) % 2 else []
            terms = [multiply_add(builder, high, power, low) for low, high in pairs] + odd
            power = builder.fmul(power, power)
        return terms[0]

    return x(x, coefficients), lower


COMPILED_FORMS: dict[object, Any] = {
    maths.polynomial: polynomial,
    maths.to_bits: operation(types.int64, types.float64)(lambda ir, x: ir.bitcast(x, WORD)),
    maths.from_bits: operation(types.float64, types.int64)(lambda ir, x: ir.bitcast(x, DOUBLE)),
}


RECORD = from_dtype(LAYOUT)
# Python hands kernels the lanes' address: numba takes 10 µs to unwrap the record itself.
lanes_at = operation(RECORD, types.int64)(
    lambda builder, address: builder.inttoptr(
        address, ir.ArrayType(ir.IntType(8), LAYOUT.itemsize).as_pointer()
    )
)


@intrinsic
def call(typing: Any, address: Any, lanes: Any) -> Any:
    """Run the kernel at an address. It returns 1, or 0 if it raised an exception."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(WORD, [values[1].type])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), [values[1]])

    return types.int64(types.int64, lanes), lower


def lane_loop(formulas: Sequence[tuple[Any, Sequence[str], Sequence[str]]], hints: Mapping[str, int]) -> Any:
    """One loop over the lanes for each (formula, fields read, fields written), in turn."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def place(name: str, lane: Any = None) -> Any:
            kind = WORD if LAYOUT[name].base.kind in "iu" else DOUBLE
            field = cgutils.get_record_member(builder, values[0], LAYOUT.fields[name][1], kind)
            return field if lane is None else builder.gep(field, [lane], inbounds=True)

        # Shared values are read before the loop, where no store to a lane can seem to change them.
        shared = {name: builder.load(place(name)) for name in LAYOUT.names if not LAYOUT[name].shape}
        count = builder.and_(builder.add(shared["count"], WORD(GROUP - 1)), WORD(-GROUP))
        for formula, reads, writes in formulas:
            callee, marks = types.Dispatcher(formula), _loop_marks(builder.module, hints)
            kinds = tuple(getattr(types, LAYOUT[name].base.name) for name in reads)
            typed = callee.get_call_type(context.typing_context, kinds, {})
            if len(writes) == 1 and not isinstance(typed.return_type, NUMBERS):
                raise TypeError(f"{formula} does not return a number")
            with cgutils.for_range(builder, count) as loop:
                own = {name: builder.load(place(name, loop.index)) for name in reads if name not in shared}
                result = context.get_function(callee, typed)(
                    builder, [(shared | own)[name] for name in reads]
                )
                results = [(result, typed.return_type)]
                if len(writes) > 1:
                    results = [*zip(cgutils.unpack_tuple(builder, result), typed.return_type, strict=True)]
                stores = [
                    builder.store(context.cast(builder, *value, types.float64), place(name, loop.index))
                    for name, value in zip(writes, results, strict=True)
                ]
                for access in (*own.values(), *stores):
                    access.set_metadata("llvm.mem.parallel_loop_access", marks)
                last = builder.block
            last.terminator.set_metadata("llvm.loop", marks)
        return WORD(1)

    return intrinsic(lambda typing, lanes: (types.int64(lanes), lower))


def _loop_marks(module: Any, hints: Mapping[str, int]) -> Any:
    notes = [
        module.add_metadata([f"llvm.loop.{hint}", ir.IntType(32)(value)]) for hint, value in hints.items()
    ]
    loop = ir.values.MDValue(module, [], str(len(module.metadata)))
    loop.operands = (loop, *notes)
    return loop
