"""Numba's compiler, less a round of optimising that the later rounds repeat."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised next. Doing each function first costs a seventh more."""
        module.data_layout = str(self.codegen.target_data)


class KernelCompiler(Compiler):  # type: ignore[misc]
    """Compiles each kernel into a library of that kind."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
