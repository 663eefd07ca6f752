"""Compiles a rule only as far as its callers need.

Numba optimises each function together with all that it calls, and makes machine code of it. A rule is never called
from Python, so that work would be thrown away, and done again for each rule above it. Here only a kernel gets it.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """It can be linked into another library, and never run."""

    @property
    def codegen(self) -> Any:
        # Once it is finished, this is asked for only to store an address in machine code that does not exist.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class InnerCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unfinished(target.codegen(), "rule"), *rest)
