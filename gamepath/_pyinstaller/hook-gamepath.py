"""Put compiled kernels into a frozen game, so that no player waits for the compiler."""

import os
import subprocess
import sys
from pathlib import Path

from PyInstaller.config import CONF

from gamepath._cache import PORTABLE_CPU, SHIPPED

_cache = Path(CONF["workpath"], "numba")
_settings = {
    "NUMBA_CACHE_DIR": str(_cache),
    "NUMBA_CPU_NAME": PORTABLE_CPU,
    "NUMBA_CPU_FEATURES": "",
    "NUMBA_DISABLE_INTEL_SVML": "1",
}
subprocess.run(
    [sys.executable, "-m", "gamepath.precompile"], env=os.environ | _settings, check=True
)

datas = [(str(_cache / "gamepath"), f"gamepath/{SHIPPED}")]
module_collection_mode = "pyz+py"  # Compiled code is looked up by a digest of its source.
