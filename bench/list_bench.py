"""Command lists and audio answers."""

import subprocess
from pathlib import Path

from measure import JOBS, Contender, peak_megabytes, race, target

LINES = 1000


def hour_of_audio(assay: str, folder: Path) -> list[bool]:
    """Two one-hour stereo 16-bit files, one with dither added, within a tolerance"""
    data = folder / "data"
    data.mkdir()
    for command in [
        "sox -R -D -n -r 44100 -c 2 -b 16 minute.wav synth 60 sine 100-5000 pinknoise gain -6",
        "sox -D minute.wav answer.wav repeat 59",
        "sox -R answer.wav dithered.wav vol 0.99999 dither",
        "cp answer.wav copy.wav",
    ]:
        subprocess.run(command.split(), cwd=data, check=True)
    (folder / "input").mkdir()
    # A link, so that the time is that of comparing and not of copying.
    (folder / "hour-audio.txt").write_text("ln -s %CD/dithered.wav out.wav\t%CD/answer.wav\n")
    run = [assay, "run", "--coffee-dir", "data", "hour-audio.txt", "--tolerance"]
    own = Contender("assay", [*run, "0.0001"], 7, proof="1 passed")
    mix = "sox -m -v 1 data/answer.wav -v -1 data/dithered.wav -n stats"
    times = race(
        folder,
        Contender("cmp, identical files", ["cmp", "data/answer.wav", "data/copy.wav"], 7),
        own,
        Contender("sox", mix.split(), 1, proof="Pk lev dB     -90"),
    )
    return [
        target("assay / cmp", times["assay"] / times["cmp, identical files"], at_most=3),
        target("sox / assay", times["sox"] / times["assay"], at_least=1),
        target("assay's memory, MB", peak_megabytes(own, folder), at_most=30),
    ]


def many_lines(assay: str, folder: Path) -> list[bool]:
    """1,000 list lines over an input folder of 1,000 files"""
    for name in ("input", "answers"):
        (folder / name).mkdir()
        for number in range(LINES):
            (folder / name / f"{number}.txt").write_text(f"{number}\n" * 1000)
    commands = [f"cat {number}.txt > out.txt" for number in range(LINES)]
    (folder / "commands").write_text("".join(f"{command}\n" for command in commands))
    (folder / "many-text.txt").write_text(
        "".join(f"{command}\t../answers/{number}.txt\n" for number, command in enumerate(commands))
    )
    xargs = f"cd input && xargs -d '\\n' -n 1 -P {JOBS} sh -c <../commands && rm out.txt"
    times = race(
        folder,
        Contender("xargs -P", ["sh", "-c", xargs], 7),
        Contender("assay", [assay, "run", "-j", JOBS, "many-text.txt"], 7, proof=f"{LINES} passed"),
    )
    return [target("assay / xargs", times["assay"] / times["xargs -P"], at_most=2)]


BENCHMARKS = [hour_of_audio, many_lines]
