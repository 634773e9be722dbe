"""Put compiled kernels into a frozen game, so that no player waits for the compiler."""

from pathlib import Path

from PyInstaller.config import CONF

from gamepath._compile.shipping import compile_for_shipping
from gamepath._compile.store import SHIPPED

_code = Path(CONF["workpath"], "gamepath-compiled")
compile_for_shipping(_code)

datas = [(str(_code), f"gamepath/{SHIPPED.name}")]
