"""Changes to how numba compiles: less wasted work, and methods on NamedTuples."""

import functools
import gc
from collections.abc import Callable
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import (
    infer_getattr,
    infer_global,
    make_overload_method_template,
    make_overload_template,
)
from numba.extending import overload

from gamepath._compile.fingerprint import compiled_classes


class KernelCompiler(Compiler):  # type: ignore[misc]
    """Pauses the garbage collector, which would take a tenth of the time."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class InlineCompiler(Compiler):  # type: ignore[misc]
    """Makes no machine code for a function that will only ever be folded into its callers."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _LinkOnlyLibrary(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # numba looks a callee up by its entry point, which must be a built-in. It is never called.
        result = result._replace(entry_point=[].copy)
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Its code is optimised once, as a part of the kernel that it is linked into."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register_for_inlining(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Like `register_jitable`, which would compile it again for each kind of caller."""
    base = make_overload_template(function, lambda *_, **__: function, options, False, "never")

    class Template(base):  # type: ignore[misc, valid-type]
        def _get_impl(self, arguments: Any, keywords: Any) -> Any:
            with ConfigStack().enter(Flags()):
                return super()._get_impl(arguments, keywords)

    infer_global(function, numba.types.Function(Template))


def register_method(
    name: str, model: Callable[..., Any], options: dict[str, Any], inline: str
) -> None:
    """Like `overload_method`, which would hide a field of this name in every other NamedTuple."""

    @functools.wraps(model)  # numba reads the signature.
    def find(self: Any, *arguments: Any) -> Any:
        return compiled_classes.get(self.instance_class, {}).get(name)

    base = make_overload_method_template(numba.types.BaseNamedTuple, name, find, inline)

    class Template(base):  # type: ignore[misc, valid-type]
        def _resolve(self, owner: Any, attribute: str) -> Any:
            return super()._resolve(owner, attribute) if find(owner) else None

    infer_getattr(Template)
    overload(find, jit_options=options, strict=False, inline=inline)(find)
