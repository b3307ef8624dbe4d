"""Compiling to WebAssembly: the modules of matplotlib, pillow and kiwisolver, and one of ours."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

AGG = (
    "matplotlib/extern/agg24-svn/src/agg_{bezier_arc,curves,image_filters,"
    "trans_affine,vcgen_contour,vcgen_dash,vcgen_stroke,vpgen_segmentator}.cpp"
)
# Each module's source files, as its project's own build lists them.
MODULES = {
    "matplotlib/backends/_backend_agg": [
        "matplotlib/src/{_backend_agg,_backend_agg_wrapper}.cpp",
        AGG,
    ],
    "matplotlib/_image": ["matplotlib/src/{_image_wrapper,py_converters}.cpp", AGG],
    "matplotlib/_path": ["matplotlib/src/_path_wrapper.cpp", AGG],
    "matplotlib/_c_internal_utils": ["matplotlib/src/_c_internal_utils.cpp"],
    "matplotlib/ft2font": [
        "matplotlib/src/{ft2font,ft2font_wrapper}.cpp",
        "freetype/src/base/ft{base,bbox,bitmap,debug,glyph,init,mm,system,type1}.c",
        "freetype/src/{autofit/autofit,psnames/psnames,raster/raster,sfnt/sfnt,"
        "smooth/smooth,truetype/truetype}.c",
    ],
    "kiwisolver/_cext": ["kiwisolver/py/src/*.cpp"],
    "PIL/_imaging": [
        "pillow/src/{_imaging,decode,encode,map,display,outline,path}.c",
        "pillow/src/libImaging/*.c",
    ],
    "tiled_matmul": ["tiled_matmul.c"],
}
# The parts of FreeType that TrueType fonts need.
FREETYPE_PARTS = (
    "autofit_module|tt_driver|psnames_module|sfnt_module|ft_smooth|ft_raster1"
)
INCLUDED = [
    "include",
    "headers/pybind11/include",
    "headers/cppy/include",
    "headers/numpy/_core/include",
    "source/matplotlib/extern/agg24-svn/include",
    "source/freetype/include",
    "source/kiwisolver",
    "source/pillow/src/libImaging",
]
AS_PYODIDE = ["-fPIC", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]
FOR_ALL = ["-Os", "-w", "-DNDEBUG", "-fvisibility=hidden", *AS_PYODIDE]
FOR_LANGUAGE = {
    ".c": ["-DFT2_BUILD_LIBRARY", "-DHAVE_LIBZ"],
    ".cpp": [
        "-std=c++17",
        "-Wno-c++11-narrowing",
        '-DFREETYPE_BUILD_TYPE="system"',
    ],
}
FOR_FILE = {"tiled_matmul.c": ["-O3", "-msimd128"]}


def compile_all(folder: Path) -> None:
    """Put the modules in `folder`/site, from what `fetching.fetch_all` has left."""
    write_headers(folder)
    shutil.copy(Path(__file__).with_name("tiled_matmul.c"), folder / "source")
    sources = {name: expand(folder, each) for name, each in MODULES.items()}
    unique = dict.fromkeys(file for files in sources.values() for file in files)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda file: compile_file(folder, file), unique))
        list(pool.map(lambda name: link(folder, name, sources[name]), sources))


def write_headers(folder: Path) -> None:
    """Python's are the toolchain's own, changed to describe a 32-bit machine."""
    include = folder / "include"
    shutil.copytree(folder / "toolchain/include/python3.14", include)
    for name in "zlib.h", "zconf.h":
        shutil.copy(folder / "toolchain/include" / name, include)

    config = (include / "pyconfig.h").read_text()
    narrow = "(?:SIZEOF|ALIGNOF)_(?:LONG|VOID_P|SIZE_T|UINTPTR_T|PTHREAD_T)"
    config = re.sub(rf"(#define {narrow}) \d+", r"\1 4", config)
    config = re.sub(r"(#define ALIGNOF_MAX_ALIGN_T) \d+", r"\1 8", config)
    config = re.sub(r"#define HAVE_(GCC_ASM_\w+|\w*UINT128_T) 1", "", config)
    (include / "pyconfig.h").write_text(config)

    parts = folder / "source/freetype/include/freetype/config/ftmodule.h"
    kept = re.findall(rf"FT_USE_MODULE.*(?:{FREETYPE_PARTS}).*", parts.read_text())
    parts.write_text("\n".join(kept))
    options = parts.with_name("ftoption.h")
    unwanted = r"#define FT_CONFIG_OPTION_(USE_ZLIB|USE_LZW|SVG|MAC_FONTS)\b"
    options.write_text(re.sub(unwanted, "", options.read_text()))


def expand(folder: Path, patterns: list[str]) -> list[Path]:
    """Return the source files that patterns name, with {a,b} and * as in a shell."""
    files = []
    for pattern in patterns:
        start, choices, end = re.split(
            "[{}]", pattern + "{}" * ("{" not in pattern)
        )
        for choice in choices.split(","):
            files += sorted(folder.glob(f"source/{start}{choice}{end}"))
    return files


def compile_file(folder: Path, file: Path) -> None:
    options = FOR_ALL + FOR_LANGUAGE[file.suffix] + FOR_FILE.get(file.name, [])
    options += [f"-I{folder / each}" for each in INCLUDED]
    [pillow] = folder.glob("site/pillow-*.dist-info")
    options.append(f'-DPILLOW_VERSION="{pillow.stem.partition("-")[2]}"')
    emcc(folder, *options, "-c", file, "-o", file.with_suffix(".o"))


def link(folder: Path, module: str, files: list[Path]) -> None:
    # At -Os, the toolchain's binaryen refuses one of Emscripten's flags.
    options = ["-O1", *AS_PYODIDE, "-sSIDE_MODULE=2", "-Wl,--strip-all"]
    options.append(f"-sEXPORTED_FUNCTIONS=_PyInit_{Path(module).name}")
    objects = [file.with_suffix(".o") for file in files]
    emcc(folder, *options, *objects, "-o", folder / f"site/{module}.so")


def emcc(folder: Path, *arguments: str | Path) -> None:
    programs = folder / "toolchain/bin"
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(
        [programs / "emcc", *arguments], check=True, env=os.environ | path
    )
