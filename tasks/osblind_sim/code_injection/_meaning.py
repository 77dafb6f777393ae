"""What a small Python file means, whatever its comments, strings and layout. Nothing is run."""

import ast
import warnings
from contextlib import suppress
from typing import Any

MAX_LENGTH = 2_000
"""Of a value that is added up."""

_UNREADABLE = (
    SyntaxError,
    ValueError,
    TypeError,
    LookupError,
    OverflowError,
    RecursionError,
    MemoryError,
)


def constants(source: str) -> dict[str, Any]:
    """The values that a file of settings ends with. Empty, if it does more than set them."""
    values: dict[str, Any] = {}
    with suppress(*_UNREADABLE):
        for statement in _live(_parse(source)):
            name, value = _assignment(statement)
            values[name] = _value(value, values)
        return values
    return {}


def steps(source: str, signature: str) -> list[str]:
    """The statements of a file that is one function, each on a line and in the usual spelling."""
    with suppress(*_UNREADABLE):
        match _live(_parse(source)):
            case [ast.FunctionDef(body=body) as only] if ast.unparse(only).startswith(signature):
                return [" ".join(ast.unparse(statement).split()) for statement in _live(body)]
    return []


def _parse(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source.removeprefix("\ufeff")).body


def _live(body: list[ast.stmt]) -> list[ast.stmt]:
    return [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]


def _assignment(statement: ast.stmt) -> tuple[str, ast.expr]:
    match statement:
        case ast.Assign([ast.Name(name)], value):
            return name, value
        case ast.AugAssign(ast.Name(name) as old, ast.Add(), more):
            return name, ast.BinOp(old, ast.Add(), more)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as old, "extend"), [more])):
            return name, ast.BinOp(old, ast.Add(), more)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as old, "append"), [item])):
            return name, ast.BinOp(old, ast.Add(), ast.List([item], ast.Load()))
    raise ValueError("It is no assignment.")


def _value(node: ast.expr, values: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.BinOp(left, ast.Add(), right):
            total = _value(left, values) + _value(right, values)
            if len(repr(total)) > MAX_LENGTH:
                raise ValueError("It is too long.")
            return total
    return ast.literal_eval(node)
