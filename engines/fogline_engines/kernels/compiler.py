"""Where kernels need other behaviour than Numba's own: in its cache, and in compiling rules."""

import inspect
import os
from collections.abc import Callable
from typing import Any

from llvmlite.binding import parse_assembly
from numba import config
from numba.core import caching
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """It also loads from the folders that Numba passes over as read-only, as in a sandbox."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        kinds = [caching.UserProvidedCacheLocator] if config.CACHE_DIR else []
        self._read_only = []
        for kind in (*kinds, caching.InTreeCacheLocator):
            folder = kind(function, inspect.getfile(function)).get_cache_path()
            if os.access(folder, os.R_OK) and not os.access(folder, os.W_OK):
                name, stamp = self._impl.filename_base, self._impl.locator.get_source_stamp()
                self._read_only.append(caching.IndexDataCacheFile(folder, name, stamp))

    def _index_key(self, types: Any, codegen: Any) -> Any:
        # Numba's key adds a pickle of the closure, which differs with how its modules were
        # imported, and would compile the same kernel again. The fingerprint covers the closure.
        return types, codegen.magic_tuple()

    def _load_overload(self, types: Any, context: Any) -> Any:
        key = self._index_key(types, context.codegen())
        for file in (self._cache_file, *self._read_only):
            if (saved := file.load(key)) is not None:
                return self._impl.rebuild(context, saved)
        return None


class RuleCompiler(Compiler):  # type: ignore[misc]
    """Makes no machine code, since a rule runs only as part of the kernels that inline it."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _RuleLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _finalize_final_module(self) -> None:
        self._finalized = True
        # This keeps the code for its callers. Numba needs an address only for each environment.
        variables = self._get_module_for_linking().global_variables
        environments = [str(each) for each in variables if "NumbaEnv" in each.name]
        self._final_module = parse_assembly("\n".join(environments))
        super()._finalize_final_module()
