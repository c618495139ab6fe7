"""Numba's cache of machine code, made safe against stale and damaged entries."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# These have no Python code of their own to follow.
_INTRINSICS = Path(__file__).with_name("lanes.py").read_bytes()


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file, but inlines constants and kernels from any file."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        inlined = hashlib.sha256(b"".join([_INTRINSICS, *_inlined(self._py_func, set())]))
        return super()._index_key(sig, codegen), inlined.hexdigest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # Numba would first import its whole compiler and SciPy, and compile its runtime. Only a
            # kernel that allocates needs the runtime. A miss leads to compiling, which does it all.
            if allocates(self._py_func):
                rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            self.flush()
            return None


def allocates(function: Any) -> bool:
    """Say whether a kernel makes arrays, and so needs Numba's runtime to count references."""
    return not {"empty", "zeros"}.isdisjoint(function.__code__.co_names)


def _inlined(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """Yield the code of a function, and of every constant and kernel that it names."""
    seen.add(function)
    for code in _code_objects(function.__code__):
        yield code.co_code
        yield repr([one for one in code.co_consts if not isinstance(one, CodeType)]).encode()
        values = [function.__globals__.get(name) for name in code.co_names]
        modules = [vars(value) for value in values if isinstance(value, ModuleType)]
        values += [module.get(name) for module in modules for name in code.co_names]
        for value in values:
            if isinstance(value, np.ndarray | np.generic):
                yield value.tobytes()
            elif isinstance(value, int | float | str | tuple):
                yield repr(value).encode()
            elif (called := getattr(value, "py_func", None)) and called not in seen:
                yield from _inlined(called, seen)


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)
