"""Compiles the kernels while a wheel is built, so that a game's first start has no wait."""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_NEEDED_TO_COMPILE = re.compile(r"(numba|numpy|shapely)\b")


class CompileKernels(BuildHookInterface):  # type: ignore[misc]
    def dependencies(self) -> list[str]:
        return list(filter(_NEEDED_TO_COMPILE.match, self.metadata.core.dependencies))

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # A checkout compiles for itself, as its source changes.
            return
        sys.path.insert(0, self.root)
        from gamepath._compile.shipping import compile_for_shipping
        from gamepath._compile.store import SHIPPED

        code = Path(self._scratch.name, SHIPPED.name)
        compile_for_shipping(code)
        build_data["force_include"][str(code)] = f"gamepath/{SHIPPED.name}"
        # The code fits one version of Python on one platform, and the wheel's name must say so.
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
