"""$CALL: C functions without stubs, from the C library, zlib and SQLite."""

import errno
import shutil
import zlib

import pytest
from support.ddtt_project import built, ddtt  # noqa: F401
from support.project import ASSAY, REPOSITORY


def call(ddtt, definition, *statements):
    ddtt.write("C.GRA", f"F {definition}")
    return ddtt.play("@NEWALIAS c C.GRA\n" + "\n".join(f"c {each}" for each in statements))


def swap(type):
    return f'$DLL=plain $FUNC=swap_{type} $CALL="{type} R({type} X, {type}* H)" H=NUM $EXPECTED R=NUM H=NUM'


RANGES = [
    *[(f"int{bits}_t", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)],
    *[(f"uint{bits}_t", 0, 2**bits - 1) for bits in (8, 16, 32, 64)],
    ("bool", 0, 1),
]


@pytest.mark.parametrize("type, low, high", RANGES)
def test_integers_go_in_and_out_whole_and_are_never_cut_down(ddtt, type, low, high):
    run = call(
        ddtt,
        swap(type),
        f"F X={low} H={high} EV_R={high} EV_H={low}",
        f"F X={high} EV_R={low} EV_H={high}",
        f"F X={low - 1}",
        f"F X={high + 1}",
        "F X=0.5",
    )
    first, second, *refused = ddtt.log()
    assert first.endswith(f"ok R={high} H={low}") and second.endswith(f"ok R={low} H={high}")
    assert run.verdict == ("fail", "setup") and run.only["checks"]["total"] == 4
    assert [" which is not " in entry for entry in refused] == [True] * 3


@pytest.mark.parametrize("type, huge", [("float", "1e39"), ("double", "1e309")])
def test_reals(ddtt, type, huge):
    run = call(ddtt, swap(type), "F X=0.1 H=-2.5e-3 EV_R=-0.0025 EV_H=0.1", f"F X={huge}")
    assert ddtt.log()[0].endswith("ok R=-0.0025 H=0.1") and f"not a {type}" in run.only["message"]


@pytest.mark.parametrize(
    "library, function, prototype, statements, outcome",
    [
        ("m", "pow", "double R(double X, double Y)", ["F X=2 Y=64"], f"R={2**64}"),
        ("m", "sqrt", "double R(double X)", ["F X=-1"], f"R=nan ERRNO={errno.EDOM}"),
        ("m", "frexp", "double R(double X, int *E)", ["F X=8 E=99"], "R=0.5 E=4"),
        ("c", "strlen", "size_t R(const char* S)", ['F S="né e"'], "R=5"),
        ("c", "strtol", "long R(char* S, char** END, int 16)", ["F S=ffz"], "R=255 END=z"),
        ("c", "getenv", "char* R(char* NAME)", ["F NAME=LC_ALL", "F NAME=NONE"], "R=(unset)"),
        ("c", "strcpy", "void (char TO[8], char* FROM)", ["F FROM=seven77"], "TO=seven77"),
        ("c", "chdir", "int R(char* P)", ["F P=/none"], f"R=-1 ERRNO={errno.ENOENT}"),
        ("c", "chdir", "int R(char* P)", ["F P=/none", "F P=/"], "R=0 ERRNO=0"),
        ("c", "fopen", "FILE* R(char* P, char* M)", ["F P=/none M=r"], "R=0x0"),
        (
            "c",
            "snprintf",
            "int R(char S[32], size_t 32, char* FORMAT, ..., double X, long long N)",
            ['F FORMAT="%.2f %lld" X=1.5 N=-5000000000'],
            'R=16 S="1.50 -5000000000"',
        ),
        (
            "c",
            "strnlen",
            "size_t R(unsigned char B[], size_t 9)",
            ["ALLOC $BUFFER=b $SIZE=3", "FILL $TEXT=x", "ALLOC $SIZE=9", "F B=b"],
            "R=3",
        ),
    ],
)
def test_the_c_library(ddtt, library, function, prototype, statements, outcome):
    names = [word.split("=")[0] for word in outcome.split() if "=" in word]
    expected = " ".join(f"{name}=STRING" for name in names)
    definition = f'$DLL=lib{library}.so.6 $FUNC={function} $CALL="{prototype}" $EXPECTED {expected}'
    assert call(ddtt, definition, *statements).code == 0
    assert ddtt.log()[-1].endswith(f" -> ok {outcome}")


@pytest.mark.parametrize(
    "prototype, keywords, problem",
    [
        ("size_t R(char S[])", "S=none", "c has no buffer none"),
        ("size_t R(void* S)", "S=b", "S is b, which is a buffer; write S[] in $CALL"),
        ("size_t R(char* S)", "", "F needs S, which is not set"),
        ("size_t R(void* S)", "S=0", "(SIGSEGV), in thread 1 at T.SCR:4: c F S=0"),
    ],
)
def test_a_bad_argument(ddtt, prototype, keywords, problem):
    definition = f'$DLL=libc.so.6 $FUNC=strlen $CALL="{prototype}"'
    run = call(ddtt, definition, "ALLOC $BUFFER=b $SIZE=1", f"F {keywords}")
    assert run.code == 1 and run.only["message"].endswith(problem)


@pytest.fixture
def samples(ddtt):
    shutil.copytree(REPOSITORY / "examples/ddtt", ddtt.root, dirs_exist_ok=True)
    return ddtt


def test_the_zlib_example_agrees_with_python(samples):
    run = samples.run("-v", "zlib")
    text = (b"Pack my box with five dozen liquor jugs. " * 3000)[:100000]
    assert run.code == 0 and f"100000 bytes became {len(zlib.compress(text, 9))}\n" in run.out
    assert "note:" not in run.out


def test_the_sqlite_example(samples):
    run = samples.run("sqlite")
    assert run.code == 0 and run.only["checks"]["total"] == 450 + 3 * 10, run.out


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("zlib/ROUNDTRIP.SCR", "z UNCOMPRESS PLAIN=restored", "z SET PLAIN=restored"),
        ("zlib/ROUNDTRIP.SCR", "123456789", "123456780"),
        (
            "sqlite/WRITERS.SCR",
            "carol ROWS=100",
            "carol ROWS=1\n@IMPORT WRITER.INC\ndb SET WRITER='",
        ),
        ("sqlite/WRITER.INC", "@LOOP db ROWS", "@LOOP 100"),
    ],
)
def test_the_examples_notice_a_change(samples, file, old, new):
    samples.write(file, samples.read(file).replace(old, new))
    assert samples.run(file.split("/")[0]).verdict == ("fail", "check")


def test_the_ring_example_passes_and_finds_a_fault(samples):
    assert samples.command("make", "-B", f"ASSAY={ASSAY}", cwd="ring").returncode == 0
    samples.write(
        "ring/ring.hpp", samples.read("ring/ring.hpp").replace("first_ + 1", "first_ + 2")
    )
    made = samples.command("make", "-B", f"ASSAY={ASSAY}", cwd="ring")
    assert made.returncode != 0 and b"OLDEST: expected" in made.stdout


@pytest.mark.parametrize(
    "expected, bound, code", [("1.41", "0.01", 0), ("1.41", "0.001", 1), ("1", "5", 1)]
)
def test_a_tolerance_applies_to_fractions_alone(project, expected, bound, code):
    project.write("M.GRA", 'F $DLL=libm.so.6 $FUNC=sqrt $CALL="double R(double X)" $EXPECTED R=NUM')
    project.write("T.SCR", f"@NEWALIAS m M.GRA\nm F X=2 EV_R={expected}")
    assert project.run("--tolerance", bound).code == code
