"""matplotlib for Pyodide, compiled here because its makers publish no such wheel.

Once they do, and pillow's and kiwisolver's makers too, `web.py` can download those as it does
numpy's. The same compiler builds `tiled_matmul.c`, which can go once numpy's wheel has a BLAS.

Pyodide promises nothing to modules from another version of Emscripten than its own, so after
changing either, run the site's tests: they draw every figure.
"""

import hashlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from . import compiling, fetching

RECIPE = Path(__file__).parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def archive() -> Path | None:
    """Return a zip of matplotlib, what it needs and `tiled_matmul`; or None if it cannot be built.

    It is built once for each version of this recipe, and all of a user's clones share it.
    """
    recipe = b"".join(file.read_bytes() for file in sorted(RECIPE.glob("*.*")))
    version = hashlib.sha256(recipe).hexdigest()[:10]
    result = CACHE / f"mlrefined_regcv/matplotlib-{version}.zip"
    if result.exists():
        return result
    try:
        if not shutil.which("micromamba"):
            raise FileNotFoundError("its compiler is installed by micromamba")
        print("Compiling matplotlib for the page, this once. It takes minutes.")
        result.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=result.parent) as folder:
            build(Path(folder)).replace(result)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Left out: matplotlib in the page, so no figure is redrawn: {error}")
        return None
    return result


def build(folder: Path) -> Path:
    """Return the zip, made in `folder`."""
    fetching.fetch_all(folder)
    site = folder / "site"
    for module in site.rglob("*-linux-gnu.so"):
        module.unlink()
    shutil.rmtree(site / "pillow.libs")
    compiling.compile_all(folder)

    # It would warn of a slow start from a thread, and a page cannot start one.
    fonts = site / "matplotlib/font_manager.py"
    fonts.write_bytes(fonts.read_bytes().replace(b"timer.start()", b"pass"))
    shutil.copy(folder / "source/freetype/docs/FTL.TXT", site / "FreeType-LICENSE")

    with zipfile.ZipFile(
        folder / "result.zip", "w", zipfile.ZIP_DEFLATED
    ) as result:
        for file in sorted(site.rglob("*")):
            if file.is_file():
                result.write(file, file.relative_to(site))
    return folder / "result.zip"
