"""What the reports cost."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from support.browser import chromium
from measure import JOBS, Contender, race, run_once, target
from trivial import TESTS, script, trivial_tests

# Ends once the page has been drawn with the answer to a search.
SEARCH = """
const search = document.querySelector('input');
search.value = arguments[0];
search.dispatchEvent(new Event('input'));
requestAnimationFrame(() => setTimeout(() => arguments[1](document.querySelector('h2').textContent)));
"""


def reports(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial TAP programs, with JUnit and JSON and without"""
    trivial_tests(folder, ".t")
    run, proof = [assay, "run", "-j", JOBS, "t"], f"{TESTS} passed"
    both = Contender("with both", [*run, "--junit", "r.xml", "--json", "r.json"], 21, proof=proof)
    times = race(folder, Contender("without", run, 21, proof=proof), both)
    return [target("with / without", times["with both"] / times["without"], at_most=1.1)]


def paused_reader(assay: str, folder: Path) -> list[bool]:
    """The time until the last of 4,000 tests has ended, if nothing reads the report for 5 s"""
    count = 2 * TESTS  # so that the report is more than a pipe holds
    trivial_tests(folder, ".t", count)
    ends: dict[int, list[float]] = {0: [], 5: []}
    for pause in list(ends) * 7:
        piped = f'"$0" run -j {JOBS} --json r.json t | {{ sleep {pause}; cat; }}'
        run_once(Contender("assay", ["sh", "-c", piped, assay], proof=f"{count} passed"), folder)
        tests = json.loads((folder / "r.json").read_text())["tests"]
        ends[pause].append(max(test["started"] + test["seconds"] for test in tests))
    prompt, paused = statistics.median(ends[0]), statistics.median(ends[5])
    print(f"  read at once {prompt * 1000:.1f} ms, after a pause {paused * 1000:.1f} ms")
    return [target("paused / prompt", paused / prompt, at_most=1.1)]


def large_page(assay: str, folder: Path) -> list[bool]:
    """The page for 50,000 tests, of which 5,000 fail, from opening it to a search's answer"""
    tests, _ = trivial_tests(folder, ".t", 45_000)
    for number in range(5000):
        script(folder / f"t/{number}.test", "seq 2 2 40")
        (folder / f"t/{number}.test.ref").write_text("".join(f"{n}\n" for n in range(40)))
    for _ in range(3):  # so that each test has a history
        subprocess.run(
            [assay, "run", "--html", "report", "t"], cwd=folder, stdout=subprocess.DEVNULL
        )
    times = []
    with chromium() as browser:
        for _ in range(7):
            browser.get("about:blank")
            start = time.perf_counter()
            browser.get((folder / "report/index.html").as_uri())
            assert browser.execute_async_script(SEARCH, tests[-1]) == tests[-1]
            times.append(time.perf_counter() - start)
        assert "5000 failed, 0 known bugs, 50000 total" in browser.title
    return [target("seconds in Chromium", statistics.median(times), at_most=2)]


BENCHMARKS = [reports, paused_reader, large_page]
