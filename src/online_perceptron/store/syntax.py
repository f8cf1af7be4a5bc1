"""Python source as words that every version of Python agrees on, without its comments, docstrings and layout."""

import ast
import functools
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

WITH_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef)


def words_of(tree: ast.AST) -> list[str]:
    """`ast.dump` will not do: each Python adds empty fields to some nodes, and prints them in its own way."""
    words: list[str] = []
    waiting = [tree]
    for node in waiting:
        words.append(type(node).__name__)
        for field, value in vars(node).items():
            if isinstance(value, list) and value:
                items = _that_count(node, field, value)
                words.append(f"{field} {[item if not isinstance(item, ast.AST) else ... for item in items]}")
                waiting += [item for item in items if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST):
                if field != "ctx":
                    words.append(field)
                    waiting.append(value)
            elif value not in (None, []) and field in node._fields:
                words.append(f"{field} {value!a}")
    return words


def _that_count(node: ast.AST, field: str, items: list[ast.AST]) -> list[ast.AST]:
    if field == "body" and isinstance(node, WITH_DOCSTRINGS) and ast.get_docstring(node, False) is not None:
        return items[1:]
    if isinstance(node, ast.JoinedStr):  # Some versions end a format with an empty text.
        return [item for item in items if not (isinstance(item, ast.Constant) and item.value == "")]
    return items


@functools.lru_cache(maxsize=1024)
def source_of(code: CodeType) -> list[str] | None:
    """The words of a function, or None if no file holds it as it was loaded."""
    try:
        tree, compiled = _parsed(Path(code.co_filename).read_bytes())
    except (OSError, SyntaxError, ValueError):
        return None
    found = [node for node in ast.walk(tree) if _beginning(node) == (code.co_name, code.co_firstlineno)]
    return words_of(found[0]) if len(found) == 1 and code in compiled else None


@functools.lru_cache(maxsize=32)
def _parsed(text: bytes) -> tuple[ast.Module, list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):  # Any were shown when the file was loaded.
        return ast.parse(text), [*_nested(compile(text, "<source>", "exec", dont_inherit=True))]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _beginning(node: ast.AST) -> tuple[str, int] | None:
    """A function's name and first line, as its code object gives them."""
    if isinstance(node, ast.FunctionDef):
        return node.name, min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    return ("<lambda>", node.lineno) if isinstance(node, ast.Lambda) else None
