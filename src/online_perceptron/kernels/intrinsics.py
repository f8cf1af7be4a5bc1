"""The few operations that numba lacks, written in LLVM's own terms."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from online_perceptron import maths

# Loops run over whole groups of lanes, so that none falls to scalar code.
GROUP = 8
NUMBERS = (types.Integer, types.Float, types.Boolean)
DOUBLE, WORD, INDEX = ir.DoubleType(), ir.IntType(64), ir.IntType(32)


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


def suffix(kind: Any) -> str:
    """A type as the name of one of LLVM's own functions spells it."""
    if isinstance(kind, ir.VectorType):
        return f"v{kind.count}{suffix(kind.element)}"
    return {"double": "f64", "float": "f32"}.get(str(kind), str(kind))


def call_llvm(builder: Any, name: str, *values: Any) -> Any:
    """Call one of LLVM's own functions, whose result has the type of its first argument."""
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return call_llvm(builder, "llvm.fmuladd." + suffix(a.type), a, b, c)


def shuffled(builder: Any, a: Any, b: Any, places: Any) -> Any:
    """The elements at these places of two SIMD values that are laid end to end."""
    places = list(places)
    return builder.shuffle_vector(a, b, ir.VectorType(INDEX, len(places))(places))


def repeated(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, INDEX(0))
    return shuffled(builder, first, first, [0] * count)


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


def pointer_to(element: Any) -> Any:
    """A function from an address, or a field of the lanes, to a pointer that can be indexed."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (source,), pointer = signature.args, context.get_value_type(signature.return_type)
        if isinstance(source, types.Array):
            return builder.bitcast(context.make_array(source)(context, builder, values[0]).data, pointer)
        return builder.inttoptr(values[0], pointer)

    return intrinsic(lambda typing, source: (types.CPointer(element)(source), lower))


reals_at, words_at = pointer_to(types.float64), pointer_to(types.int64)


def stack_room(element: Any, count: int) -> Any:
    """A function that returns a pointer to `count` numbers, which last as long as its caller does."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(element), size=count)

    return intrinsic(lambda typing: (types.CPointer(element)(), lower))


def record_at(record: Any) -> Any:
    """A function from an address to the record that lies there. numba takes 10 µs to unwrap one."""
    pointer = ir.ArrayType(ir.IntType(8), record.size).as_pointer()
    return operation(record, types.int64)(lambda builder, address: builder.inttoptr(address, pointer))


@intrinsic
def call(typing: Any, address: Any, lanes: Any) -> Any:
    """Run the kernel at an address. It returns 1, or 0 if it raised an exception."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(WORD, [values[1].type])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), [values[1]])

    return types.int64(types.int64, lanes), lower


def lane_loop(formulas: Sequence[tuple[Any, Sequence[str], Sequence[str]]], hints: Mapping[str, int]) -> Any:
    """One loop over the lanes for each (formula, fields read, fields written), in turn.

    The lanes are a record. A field that is an array has a number for each lane, any other is shared,
    and `count` says how many lanes are in use.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        layout = signature.args[0].dtype

        def place(name: str, lane: Any = None) -> Any:
            kind = WORD if layout[name].base.kind in "iu" else DOUBLE
            field = cgutils.get_record_member(builder, values[0], layout.fields[name][1], kind)
            return field if lane is None else builder.gep(field, [lane], inbounds=True)

        # Shared values are read before the loop, where no store to a lane can seem to change them.
        used = ["count", *(name for _, reads, _ in formulas for name in reads)]
        shared = {name: builder.load(place(name)) for name in used if not layout[name].shape}
        group = hints.get("vectorize.width", GROUP)
        count = builder.and_(builder.add(shared["count"], WORD(group - 1)), WORD(-group))
        for formula, reads, writes in formulas:
            callee, marks = types.Dispatcher(formula), loop_marks(builder.module, hints)
            kinds = tuple(getattr(types, layout[name].base.name) for name in reads)
            typed = callee.get_call_type(context.typing_context, kinds, {})
            if count_numbers(typed.return_type) != len(writes):
                raise TypeError(f"{formula} does not return {len(writes)} number(s)")
            with cgutils.for_range(builder, count) as loop:
                own = {name: builder.load(place(name, loop.index)) for name in reads if name not in shared}
                result = context.get_function(callee, typed)(builder, [(shared | own)[name] for name in reads])
                results = [(result, typed.return_type)]
                if not isinstance(typed.return_type, NUMBERS):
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


def table_call(function: Any, arguments: Sequence[tuple[Any, int]]) -> Any:
    """A function of a table's address, which calls `function` with arguments of these types from these words of it.

    An array lies in the table as its address and then its shape.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        table = builder.inttoptr(values[0], WORD.as_pointer())

        def read(kind: Any, at: int) -> Any:
            word = builder.load(builder.gep(table, [WORD(at)]))
            if not isinstance(kind, types.Array):
                return builder.bitcast(word, context.get_value_type(kind))
            array, shape = (
                context.make_array(kind)(context, builder),
                [read(types.int64, at + 1 + axis) for axis in range(kind.ndim)],
            )
            strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
            for length in shape[:0:-1]:
                strides.insert(0, builder.mul(strides[0], length))
            data = builder.inttoptr(word, array.data.type)
            context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
            return array._getvalue()

        callee = types.Dispatcher(function)
        typed = callee.get_call_type(context.typing_context, tuple(kind for kind, _ in arguments), {})
        if typed.return_type != types.none:
            raise TypeError(f"{function} returns a value")
        context.get_function(callee, typed)(builder, [read(*each) for each in arguments])
        return WORD(1)

    return intrinsic(lambda typing, address: (types.int64(types.int64), lower))


def count_numbers(kind: Any) -> int:
    """How many numbers a value of this type is; 0 if it is anything else."""
    parts = list(kind) if isinstance(kind, types.BaseTuple) else [kind]
    return len(parts) if all(isinstance(part, NUMBERS) for part in parts) else 0


def loop_marks(module: Any, hints: Mapping[str, int]) -> Any:
    notes = [module.add_metadata([f"llvm.loop.{hint}", ir.IntType(32)(value)]) for hint, value in hints.items()]
    loop = ir.values.MDValue(module, [], str(len(module.metadata)))
    loop.operands = (loop, *notes)
    return loop
