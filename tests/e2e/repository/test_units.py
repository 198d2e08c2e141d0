"""A build that joins a folder's files into one unit lets each file choose its private names."""

from support.project import REPOSITORY, output_of

BUILD = f"""cmake_minimum_required(VERSION 3.25)
project(p CXX)
include("{REPOSITORY}/cmake/units.cmake")
file(GLOB sources *.cpp)
add_executable(p ${{sources}})
assay_keep_clashes_apart(p)
"""
# Each has a private name and a way to ask it, with N for a number that differs between two files.
PRIVATE = [
    ("int function() { return N; }", "function()"),
    ("constexpr int constant = N;", "constant"),
    ("const int table[] = {N};", "table[0]"),
    ("std::array<int, 1> braced{N};", "braced[0]"),
    ("struct Value {\n  int n = N;\n};", "Value().n"),
    ("struct Leaf final : std::array<int, N> {};", "Leaf().size()"),
    ("using Row = std::array<int, N>;", "Row().size()"),
    ("enum class Kind { some = N };", "int(Kind::some)"),
    ("enum { loose = N };", "loose"),
    ("template <typename T>\nT generic() {\n  return N;\n}", "generic<int>()"),
    ("[[nodiscard]] int marked() { return N; }", "marked()"),
    ("std::function<int(int)> maker() {\n  return [](int) { return N; };\n}", "maker()(0)"),
    # The first file's would be the better match in the second.
    ("int overloaded(std::conditional_t<N == 1, int, long>) { return N; }", "overloaded(0)"),
]


def test_files_that_share_private_names_keep_their_own(project):
    cases = [(f"namespace {{\n\n{text}\n\n}}  // namespace", use) for text, use in PRIVATE]
    cases.append(("static int old_style() { return N; }", "old_style()"))
    calls = []
    for index, (text, use) in enumerate(cases):
        for number in "12":
            name = f"f{index}_{number}"
            body = f"{text.replace('N', number)}\n\nint {name}() {{ return {use}; }}\n"
            project.write(f"{name}.cpp", f"#include <array>\n#include <functional>\n\n{body}")
            calls.append(f"int {name}(); if ({name}() != {number}) return 1;")
    project.write("main.cpp", f"int main() {{ {' '.join(calls)} }}")
    project.write("CMakeLists.txt", BUILD)
    unity = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
    output_of("cmake", "-G", "Ninja", "-B", "out", *unity, cwd=project.root)
    log = output_of("cmake", "--build", "out", cwd=project.root)
    assert project.command("out/p").returncode == 0
    assert log.count("Building CXX") == 1 + len(cases)
