"""Transcripts, beside cram."""

from pathlib import Path

from measure import JOBS, Contender, race, target

TRANSCRIPTS = 500
TRANSCRIPT = """\
A file is written, and read in several ways.

  $ printf '{0}\\nb\\na\\n' > data
  $ sort data
  {0}
  a
  b
  $ wc -l data
  \\d+ data (re)
  $ cat missing
  cat: missing: * (glob)
  [1]
  $ echo done
  done
"""


def transcripts(assay: str, folder: Path) -> list[bool]:
    """500 transcripts of five commands"""
    (folder / "t").mkdir()
    for number in range(TRANSCRIPTS):
        (folder / f"t/{number}.t").write_text(TRANSCRIPT.format(number))
    times = race(
        folder,
        Contender("assay", [assay, "run", "-j", JOBS, "t"], 7, proof=f"{TRANSCRIPTS} passed"),
        Contender("cram", ["cram3", "t"], 7, proof=f"{TRANSCRIPTS} tests, 0 skipped, 0 failed"),
    )
    return [target("cram / assay", times["cram"] / times["assay"], at_least=2)]


BENCHMARKS = [transcripts]
