"""Audio answers. sox makes the files, and checks the figures."""

import math
import re
import struct

import pytest
from support.needs import need

need("sox")

SOURCE = "-n -r 8000 -c 2 -b 16 source.wav synth 0.5 sine 200-900 pinknoise gain -8"


@pytest.fixture
def sox(project):
    def run(arguments):
        done = project.command("sox", "-R", "-D", *arguments.split())
        assert done.returncode == 0, done.stderr
        return done.stderr.decode()

    run(SOURCE)
    return run


def check(project, command, answer="source.wav", *flags):
    project.write("a-audio.txt", f"{command}\t{answer}\n")
    return project.run("a-audio.txt", *flags)


def float_wav(samples, stamp=0):
    data = struct.pack(f"<{len(samples)}f", *samples)
    chunks = (
        struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, 1, 8000, 32000, 4, 32)
        + struct.pack("<4sIIIfI", b"PEAK", 16, 1, stamp, 1.0, 0)
        + struct.pack("<4sI", b"data", len(data))
        + data
    )
    return struct.pack("<4sI4s", b"RIFF", 4 + len(chunks), b"WAVE") + chunks


@pytest.mark.parametrize("kind", ["au", "wav", "aiff", "flac", "caf", "w64"])
def test_only_the_samples_count(project, sox, kind):
    sox(f"source.wav --comment old answer.{kind}")
    assert check(project, f"sox source.wav -b 24 out.{kind}", f"answer.{kind}").code == 0
    assert check(project, f"sox -D source.wav out.{kind} vol 0.999", f"answer.{kind}").code == 1


@pytest.mark.parametrize("command", ["sox source.wav -t wav -", "sox source.wav -t au - | cat"])
def test_audio_may_come_on_standard_output(project, sox, command):
    assert check(project, command + " ; sox -n -n trim 0 0").code == 0


@pytest.mark.parametrize(
    "effect, words",
    [
        ("rate 16000", "the sample rate is 16000 Hz, not 8000"),
        ("remix 1", "it has 1 channel, not 2"),
        ("trim 0 -1s", "the length is 3999 frames, not 4000"),
        ("pad 0 1s", "the length is 4001 frames, not 4000"),
        ("vol 0.5", "a constant gain of 0.5 (-6.02 dB)"),
        ("vol -1", "likely cause: inverted polarity"),
        ("vol 0", "likely cause: silence"),
        ("remix 1 0", "silence in channel 2"),
        ("remix 1i 2", "inverted polarity in channel 1"),
        ("remix 2 1", "swapped channels"),
        ("pad 7s trim 0 4000s", "a shift by 7 samples (0.875 ms late)"),
        ("trim 30s pad 0 30s", "a shift by 30 samples (3.75 ms early)"),
        ("pad 1", "a shift by 8000 samples"),
    ],
)
def test_a_failure_says_what_changed(project, sox, effect, words):
    run = check(project, f"sox -D source.wav out.wav {effect}", "source.wav", "--tolerance", "1e-4")
    assert run.verdict == ("fail", "mismatch") and words in run.only["message"], run.out


@pytest.mark.parametrize("effect", ["reverse", "highpass 700", "overdrive 30"])
def test_no_cause_is_made_up(project, sox, effect):
    run = check(project, f"sox -D source.wav out.wav {effect}")
    assert run.code == 1 and "likely cause" not in run.out


def test_the_error_figures_are_those_of_sox(project, sox):
    sox("source.wav changed.wav lowpass 1500")
    stats = sox("-m -v 1 source.wav -v -1 changed.wav -n stats")
    figures = re.search(
        r"peak (\S+) dB, RMS (\S+) dB", check(project, "cp changed.wav out.wav").out
    )
    for own, title in zip(figures.groups(), ["Pk lev dB", "RMS lev dB"]):
        assert float(own) == pytest.approx(
            float(re.search(title + r" +(\S+)", stats)[1]), abs=0.011
        )


@pytest.mark.parametrize("frame", [0, 2000, 3999])
@pytest.mark.parametrize("step, status", [(3, "pass"), (-3, "pass"), (4, "fail"), (-4, "fail")])
def test_dash_a_bounds_each_sample_of_each_channel(project, sox, frame, step, status):
    data = bytearray((project / "source.wav").read_bytes())
    place = 44 + 4 * frame + 2
    struct.pack_into("<h", data, place, struct.unpack_from("<h", data, place)[0] + step)
    project.write("changed.wav", bytes(data))
    project.write("a-audio.txt", "cp changed.wav out.wav; true -a source.wav\n")
    run = project.run()
    assert run.only["status"] == status
    if status == "fail":
        assert f"frame {frame} at {frame / 8000:.4f} s, channel 2" in run.out
        assert "1 of 8000 samples" in run.out
        assert re.search("[·█]{60}", run.out)[0].index("█") == frame * 60 // 4000


@pytest.mark.parametrize(
    "expected, actual, status",
    [
        ([0.5, math.nan, math.inf], [0.5, math.nan, math.inf], "pass"),
        ([0.5], [math.nan], "fail"),
        ([math.nan], [0.5], "fail"),
        ([math.inf], [1.0], "fail"),
        ([2.0], [3.0], "fail"),
        ([], [0.0], "fail"),
    ],
)
def test_floats(project, expected, actual, status):
    project.write("answer.wav", float_wav(expected, stamp=1))
    project.write("made.wav", float_wav(actual, stamp=2))
    project.suite('tests = ["a-audio.txt"]\ntolerance = { abs = 0.1, rel = 0.1 }')
    assert check(project, "cp made.wav out.wav", "answer.wav").only["status"] == status


def test_any_number_of_channels(project, sox):
    sox("source.wav many.wav remix" + " 1" * 36 + " 2")
    assert check(project, "sox many.wav -b 32 out.wav", "many.wav").code == 0
    run = check(project, "sox source.wav out.wav remix" + " 1" * 37, "many.wav")
    assert run.code == 1 and "channel 37" in run.out


@pytest.mark.parametrize("kind", ["au", "wav", "aiff", "flac", "w64"])
def test_a_truncated_file_fails_even_against_itself(project, sox, kind):
    sox(f"source.wav whole.{kind}")
    project.write(f"cut.{kind}", (project / f"whole.{kind}").read_bytes()[:-1000])
    run = check(project, f"cp cut.{kind} out.{kind}", f"whole.{kind}")
    assert run.verdict == ("fail", "mismatch") and f"out.{kind} is truncated" in run.out
    assert "refused" in project.assay("accept").out
    run = check(project, f"cp cut.{kind} out.{kind}", f"cut.{kind}")
    assert run.verdict == ("fail", "setup") and f"cut.{kind} is truncated" in run.out


def test_text_is_no_audio_but_accept_mends_such_an_answer(project, sox):
    project.write("answer.au", "version 1 of a large file pointer\n")
    assert "answer.au is not audio" in check(project, "cp answer.au out.au", "answer.au").out
    assert project.assay("accept").code == 1
    assert check(project, "sox source.wav out.au", "answer.au", "--accept").code == 0
    assert project.command("sox", "--info", "-s", "answer.au").stdout == b"4000\n"


def test_a_golden_reference_is_compared_as_audio(project, sox):
    sox("-n -r 8000 -b 16 -t wav a.test.ref synth 0.1 sine 440 gain -3")
    project.script("a.test", "sox -V1 -D -n -r 8000 -b 24 -t wav - synth 0.1 sine 440 gain -3")
    assert "samples are wrong" in project.run("a.test").only["message"]
    run = project.run("a.test", "--tolerance", "0.0001")
    assert run.code == 0, run.out
