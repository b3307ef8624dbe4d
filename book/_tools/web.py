"""Build what runs in the page: the scripts, Python itself, and the package. It needs Node."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import files
from pathlib import Path

import wasm_matplotlib

from mlrefined_regcv.views import colors

ROOT = Path(__file__).resolve().parents[2]
WEB = ROOT / "book/_web"
WHEELS = ROOT / "_build/wheels"
TARGET = ROOT / "_build/web/lab"
UNUSED = re.compile(
    r"/(tests|grading|f2py|include|__pycache__)/|\.(pyi|pxd|a)$"
    r"|^matplotlib/(testing|sphinxext|backends/(web_backend|qt_editor))/"
    r"|/mpl-data/(images|sample_data|plot_directive|fonts/(afm|pdfcorefonts))/"
    r"|/DejaVu(Serif|SansMono)-"
)


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=WEB, check=True, stdout=subprocess.DEVNULL)


def install(npm: str) -> None:
    stamp = WEB / "node_modules/ready"
    lock = WEB / "package-lock.json"
    if not stamp.exists() or stamp.read_bytes() != lock.read_bytes():
        run(npm, "ci", "--ignore-scripts")
        shutil.copy(lock, stamp)


def numpy_wheel() -> Path:
    """Return numpy's own wheel for Pyodide. It is fetched once, and kept in `_build`."""
    wanted = WEB / "requirements.txt"
    folder = WHEELS / digest(wanted.read_bytes())
    if not any(folder.glob("*.whl")):
        run(
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--disable-pip-version-check",
            "--only-binary=:all:",
            "--python-version=3.14",
            "--platform=pyemscripten_2026_0_wasm32",
            "-r",
            wanted,
            "-d",
            folder,
        )
    return next(folder.glob("*.whl"))


def members(file: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        yield from ((name, archive.read(name)) for name in archive.namelist())


def libraries() -> Iterator[tuple[str, bytes]]:
    """Yield the files of numpy, and of autograd, which is pure Python."""
    yield from members(numpy_wheel())
    for file in files("autograd") or []:
        yield file.as_posix(), file.read_binary()


def package() -> Iterator[tuple[str, bytes]]:
    """Yield the files of the package, and of the page's own Python."""
    for pattern in "**/*.py", "real_data/*", "plots/widgets/player.[cj]*s":
        for file in sorted(ROOT.glob(f"mlrefined_regcv/{pattern}")):
            yield file.relative_to(ROOT).as_posix(), file.read_bytes()
    for file in sorted(WEB.glob("regcv_page/*.py")):
        yield file.relative_to(WEB).as_posix(), file.read_bytes()


def zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip with no dates in it, so that the same files always get the same address."""
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w") as archive:
        for name, content in members:
            if not UNUSED.search(name):
                archive.writestr(
                    zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED
                )
    return whole.getvalue()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def publish(name: str, content: bytes) -> dict[str, str | int]:
    path = f"{digest(content)}-{name}"
    (TARGET / path).write_bytes(content)
    return {"path": path, "size": len(content)}


def bundle(
    source: str, name: str | Path, *options: str, **constants: object
) -> None:
    run(
        shutil.which("esbuild", path=WEB / "node_modules/.bin") or "esbuild",
        f"src/{source}",
        f"--outfile={TARGET / name}",
        "--bundle",
        "--minify",
        "--log-level=error",
        *options,
        *(
            f"--define:{key}={json.dumps(value)}"
            for key, value in constants.items()
        ),
    )


def precompiled(archives: dict[str, bytes]) -> dict[str, bytes]:
    """Return the archives with bytecode, which Pyodide writes. It is kept between builds."""
    script = Path(__file__).with_name("bytecode.py").read_text("utf-8")
    folder = WHEELS / "bytecode"
    key = digest(b"".join([*archives.values(), script.encode()]))
    if not (folder / key).exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name, content in archives.items():
            (folder / name).write_bytes(content)
        program = WEB / "node_modules/precompile.mjs"  # where it will find pyodide
        options = "--format=esm", "--external:pyodide"
        bundle(
            "python/precompile.ts",
            program,
            *options,
            FOLDER=str(folder),
            SCRIPT=script,
        )
        run("node", program)
        (folder / key).touch()
    return {name: (folder / name).read_bytes() for name in archives}


def licences() -> str:
    """Return the notices that the bundled libraries ask to be passed on."""
    locked = json.loads((WEB / "package-lock.json").read_text())["packages"]
    notices = []
    for folder, entry in locked.items():
        if folder and not entry.get("dev"):
            name = folder.rpartition("node_modules/")[2]
            notices.append(
                f"{name} {entry['version']}, under {entry.get('license')}"
            )
            notices += [
                f.read_text("utf-8") for f in (WEB / folder).glob("LICENSE*")
            ]
    return "\n\n".join(notices)


def main() -> None:
    shutil.rmtree(TARGET, ignore_errors=True)
    npm = shutil.which("npm")
    if not npm:
        print(
            "Left out: the playground and cells that run. For them, install Node and npm."
        )
        return
    TARGET.mkdir(parents=True)
    install(npm)
    at_start = dict(libraries())
    contents = {"package.zip": zipped(package())}
    if archive := wasm_matplotlib.archive():
        compiled = dict(members(archive))
        at_start["tiled_matmul.so"] = compiled.pop("tiled_matmul.so")
        contents["matplotlib.zip"] = zipped(compiled.items())
    contents["libraries.zip"] = zipped(at_start.items())
    for name in "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json":
        contents[name] = (WEB / "node_modules/pyodide" / name).read_bytes()
    contents |= precompiled(
        {n: c for n, c in contents.items() if n.endswith(".zip")}
    )
    published = {name: publish(name, content) for name, content in contents.items()}
    drawing = published.pop("matplotlib.zip", None)

    only_for_node = "--external:node:*", "--external:ws"
    bundle(
        "python/worker.ts",
        "worker.js",
        "--format=esm",
        *only_for_node,
        FILES=published,
        MATPLOTLIB=drawing,
    )
    worker = f"worker.js?v={digest((TARGET / 'worker.js').read_bytes())}"
    palette = {"COLORS": colors.NAMED, "CLASS_COLORS": colors.CLASS_COLORS}
    constants = {"WORKER": worker, "CAN_DRAW": bool(drawing), **palette}
    # Classic scripts, not modules, so that they also run in a page opened as a file.
    for page in "cells", "playground", "site":
        bundle(f"{page}/main.ts", f"{page}.js", **constants)
    bundle("site/search.ts", "search.js")
    bundle("lab.css", "lab.css")
    (TARGET / "licences.txt").write_text(licences(), "utf-8")
    wheel = numpy_wheel()
    built_in = f"{hashlib.sha256(wheel.read_bytes()).hexdigest()}  {wheel.name}\n"
    (TARGET / "numpy.txt").write_text(built_in)


if __name__ == "__main__":
    main()
