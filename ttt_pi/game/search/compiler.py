"""Runs one source two ways: as machine code through numba, or as plain Python without it.

A `Struct` becomes one numpy record when compiled, which numba passes as a bare pointer, and an
ordinary object holding lists otherwise. Set NUMBA_DISABLE_JIT=1 to step through the plain form.
"""

import hashlib
import os
import sys
from collections.abc import Callable, MutableSequence
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np

from ttt_pi.game.search.indexing import drop_sign_tests

try:
    import numba
except ImportError:
    IS_COMPILED = False
else:
    IS_COMPILED = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"

_SHARED_KERNEL = ("compiler", "indexing", "scores", "table")

Words = MutableSequence[int]  # 64-bit integers, as many as were asked for at run time


class Struct:
    """Fields are `int`, `bool` or `Annotated[list[...], Array(...)]`, and start as zero."""


class Array:
    def __init__(self, bits: int, *shape: int) -> None:
        # Always signed: numba turns a sum of signed and unsigned integers into a float.
        self.dtype = np.dtype((f"int{bits}", shape))


_Struct = TypeVar("_Struct", bound=Struct)
_Function = TypeVar("_Function", bound=Callable[..., Any])


def allocate(kind: type[_Struct], **initial: Any) -> _Struct:
    layout = _layout(cast(type, kind))
    record = np.zeros(1, layout).view(np.recarray)[0]
    for name, value in initial.items():
        record[name] = value
    if IS_COMPILED:
        return cast(_Struct, record)
    plain = kind()
    for name in layout.names or ():
        setattr(plain, name, record[name].tolist())
    return plain


def allocate_words(count: int) -> Words:
    words = np.zeros(count, np.int64)
    return cast(Words, words if IS_COMPILED else words.data)


def compiled(function: _Function) -> _Function:
    """Compiles for the annotated types on import, or loads what an earlier import compiled."""
    return _compile(function, forceinline=False)


def inlined(function: _Function) -> _Function:
    """As `compiled`, for a function so small and hot that calling it would cost more than it."""
    return _compile(function, forceinline=True)


def _compile(function: _Function, **options: bool) -> _Function:
    if not IS_COMPILED:
        return function
    *arguments, result = map(_numba_type, get_type_hints(function).values())
    drop_sign_tests(cast(FunctionType, function))
    # numba notices a change to a function's own file, but not to the files of those it calls.
    function.__qualname__ = f"{_source_digest(function.__module__)}.{function.__name__}"
    # Nothing compiled allocates, so reference counting (_nrt) is left out.
    options |= {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    signature = result(*arguments)
    try:
        dispatcher = numba.njit(signature, cache=True, **options)(function)
    except (RuntimeError, OSError):  # numba has nowhere to keep its cache, or the disk is full
        dispatcher = numba.njit(signature, **options)(function)
    return cast(_Function, dispatcher)


@cache
def _layout(kind: type) -> np.dtype[np.void]:
    scalars = {int: np.int64, bool: np.bool_}
    fields = [
        (name, hint.__metadata__[0].dtype if hasattr(hint, "__metadata__") else scalars[hint])
        for name, hint in get_type_hints(kind, include_extras=True).items()
    ]
    return np.dtype(fields, align=True)


def _numba_type(hint: Any) -> Any:
    simple = {int: numba.int64, bool: numba.bool_, type(None): numba.void, Words: numba.int64[::1]}
    return simple[hint] if hint in simple else numba.from_dtype(_layout(hint))


@cache
def _source_digest(module: str) -> str:
    """Covers the code and constants that can end up in this module's machine code.

    An engine's package lists such modules in `KERNEL`, each after those that it imports.
    """
    paths = [Path(__file__).with_name(f"{name}.py") for name in _SHARED_KERNEL]
    package_name, _, own_name = module.rpartition(".")
    if package_name != __package__:
        package = sys.modules[package_name]
        names = package.KERNEL[: package.KERNEL.index(own_name) + 1]
        paths += [Path(package.__path__[0], f"{name}.py") for name in names]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]
