"""Programs of many cases, beside ctest, kyua and the programs themselves."""

from pathlib import Path

from build_bench import prepare
from measure import JOBS, Contender, peak_megabytes, race, target

TRIVIAL = "EXPECT_GE(GetParam(), 0);"
# Processor time, so that a case takes longer if it must share a core.
BUSY = "for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 50;) {}"


def write_cases(folder: Path, count: int, body: str) -> None:
    (folder / "cases.cpp").write_text(
        "#include <gtest/gtest.h>\n#include <ctime>\n"
        "class Many : public testing::TestWithParam<int> {};\n"
        f"TEST_P(Many, Holds) {{ {body} }}\n"
        f"INSTANTIATE_TEST_SUITE_P(All, Many, testing::Range(0, {count}));\n"
    )


def beside_bare_program(assay: str, folder: Path, count: int, body: str) -> list[Contender]:
    write_cases(folder, count, body)
    prepare(folder, "g++", "-O2", "cases.cpp", "-lgtest_main", "-lgtest", "-o", "cases")
    own = [assay, "-j", JOBS, "cases"]
    afresh = ["sh", "-c", 'rm -rf .assay && exec "$@"', "sh", *own]
    return [
        Contender("program", ["./cases"], 5, proof=f"PASSED  ] {count} tests"),
        Contender("assay, first run", afresh, 5, proof=f"{count} passed"),
        Contender("assay", own, 5, proof=f"{count} passed"),
    ]


def discovered_cases(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial GoogleTest cases from gtest_discover_tests, under --batch"""
    write_cases(folder, 2000, TRIVIAL)
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(bench CXX)\nenable_testing()\n"
        "find_package(GTest REQUIRED)\ninclude(GoogleTest)\nadd_executable(cases cases.cpp)\n"
        "target_link_libraries(cases GTest::gtest_main)\ngtest_discover_tests(cases)\n"
    )
    prepare(folder, "sh", "-c", "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build")
    own = Contender("assay", [assay, "-j", JOBS, "--batch", "2000"], 7, proof="2000 passed")
    ctest = ["ctest", "--test-dir", "build", "-j", JOBS]
    times = race(folder, own, Contender("ctest", ctest, 3, proof="0 tests failed out of 2000"))
    return [target("ctest / assay", times["ctest"] / times["assay"], at_least=30)]


def many_cases(assay: str, folder: Path) -> list[bool]:
    """A GoogleTest program of 100,000 trivial cases"""
    bare, *own = beside_bare_program(assay, folder, 100_000, TRIVIAL)
    times = race(folder, bare, *own)
    return [
        met
        for each in own
        for met in (
            target(f"{each.name} / program", times[each.name] / times["program"], at_most=10),
            target(f"{each.name}: megabytes", peak_megabytes(each, folder), at_most=200),
        )
    ]


def busy_cases(assay: str, folder: Path) -> list[bool]:
    """200 GoogleTest cases that each compute for 20 ms"""
    bare, *own = beside_bare_program(assay, folder, 200, BUSY)
    times = race(folder, bare, *own)
    return [
        target(
            f"program / {each.name}", times["program"] / times[each.name], at_least=0.9 * int(JOBS)
        )
        for each in own
    ]


def atf_cases(assay: str, folder: Path) -> list[bool]:
    """500 trivial cases of an ATF program in C"""
    names = [f"t{number}" for number in range(500)]
    cases = "".join(
        f"ATF_TC_WITHOUT_HEAD({name}); ATF_TC_BODY({name}, tc) {{}}\n" for name in names
    )
    added = "".join(f"ATF_TP_ADD_TC(tp, {name});\n" for name in names)
    (folder / "cases.c").write_text(
        f"#include <atf-c.h>\n{cases}ATF_TP_ADD_TCS(tp) {{ {added} return atf_no_error(); }}\n"
    )
    (folder / "Kyuafile").write_text(
        'syntax(2)\ntest_suite("bench")\natf_test_program{name="cases"}\n'
    )
    prepare(folder, "gcc", "-O2", "cases.c", "-latf-c", "-o", "cases")
    kyua = ["env", f"HOME={folder}", "kyua", "-v", f"parallelism={JOBS}", "test"]
    (folder / "names").write_text("\n".join(names))
    bare = [
        "env",
        "__RUNNING_INSIDE_ATF_RUN=internal-yes-value",
        "xargs",
        "-a",
        "names",
        "-P",
        JOBS,
    ]
    times = race(
        folder,
        Contender("assay", [assay, "-j", JOBS], 7, proof="500 passed"),
        Contender("kyua test", kyua, 7, proof="500/500 passed"),
        Contender("xargs", [*bare, "-n1", "./cases"], 7, proof="passed"),
    )
    return [target("kyua test / assay", times["kyua test"] / times["assay"], at_least=4)]


BENCHMARKS = [discovered_cases, many_cases, busy_cases, atf_cases]
