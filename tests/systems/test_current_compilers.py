"""The newest GCC and Clang, with the newest libraries, and warnings as errors."""

import os
import sys

from support.project import REPOSITORY, output_of

TOOLS = REPOSITORY / "build/current"
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{TOOLS}/bin:{os.environ['PATH']}",
    "PKG_CONFIG_LIBDIR": f"{TOOLS}/lib/pkgconfig",
}


def built_with(compiler, *options):
    folder = REPOSITORY / f"build/current-{compiler}"
    output_of(
        *["cmake", "-S", REPOSITORY, "-B", folder, "-G", "Ninja", *options],
        *[f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_PREFIX_PATH={TOOLS}"],
        *[f"-DCMAKE_BUILD_RPATH={TOOLS}/lib", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"],
        env=ENVIRONMENT,
    )
    output_of("cmake", "--build", folder, "--parallel", str(os.cpu_count()), env=ENVIRONMENT)
    return folder / "bin/assay"


def test_gcc_optimises_a_program_that_passes_the_tests():
    assay = built_with("g++", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
    # These need the parts that are switched off here.
    others = "not KEYBOARD and not without_a_device and not fits_the_schema"
    output_of(
        *[sys.executable, "-B", "-m", "pytest", REPOSITORY / "tests/e2e", "-n", "4", "-k", others],
        env={**os.environ, "ASSAY": assay},
    )


def test_clang_compiles_file_by_file():
    assay = built_with("clang++", "-DCMAKE_BUILD_TYPE=None")
    assert " 0 failed" in output_of(assay, "run", "examples", cwd=REPOSITORY)
