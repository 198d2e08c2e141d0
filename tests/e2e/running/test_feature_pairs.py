"""No two features change a verdict between them, in any format."""

import itertools
import os

import pytest
from support.all_formats import ACCEPTABLE, AT_HOME_ONLY, SUITES, AllFormats, results_in

FEATURES = {
    "batches": ["--batch", "3"],
    "baseline": ["--baseline", "../known.txt"],
    "variants": ["--variant", "old,new"],
    "retries": ["--retries", "1"],
    "shards": [],
    "workers": ["--ssh-command", "../login", "--ssh", "one,two"],
    "target": ["--target-command", "sh -c"],
    "tracing": ["--affected"],
    "accept": ["--accept"],
}
REFUSED = ("workers", "target")
PAIRS = [pair for pair in itertools.combinations(FEATURES, 2) if pair != REFUSED]
# Each pair is in one of these.
MIXES = [
    f"batches baseline variants retries shards {rest}".split()
    for rest in ["tracing", "accept", "workers tracing accept", "target tracing accept"]
]


def runs_with(project, features):
    flags = [word for feature in features for word in FEATURES[feature]]
    if "shards" not in features:
        return [project.run(*flags)]
    return [project.run(*flags, "--shard", part) for part in ["1/2", "2/2"]]


@pytest.mark.parametrize("features", PAIRS if "ASSAY_SEEDS" in os.environ else MIXES, ids="+".join)
def test_failures_stay_failures(project, features):
    suites = [suite for suite in SUITES if "target" not in features or suite not in AT_HOME_ONLY]
    tests = AllFormats(project, suites)
    project.script("../login", 'exec sh -c "exec $2"')
    variants = FEATURES["variants"] * ("variants" in features)
    has_baseline = "baseline" in features
    if has_baseline:
        tests.set(third="false")
        project.run(*variants)
        assert project.assay("accept", *FEATURES["baseline"]).code == 0
    assert {run.code for run in runs_with(project, features)} == {0}

    tests.set(second="false")
    before = project.files()
    runs = runs_with(project, features)
    due = tests.due("pass", "fail", "known-bug" if has_baseline else "pass")
    accepted = [suite for suite in suites if suite in ACCEPTABLE and "accept" in features]
    if variants and accepted:
        accepted.remove("cram")  # its variants share the one transcript
    due |= {(suite, "second"): "pass" for suite in accepted}
    got = results_in(*runs)
    unaffected = {place: "pass" for place in due if place[1] != "second" and "tracing" in features}
    assert unaffected | got == due and 1 in {run.code for run in runs}
    changed = {name for name, text in project.files().items() if before.get(name) != text}
    changed = {name.split(".")[0] for name in changed if not name.endswith("prog.log")}
    assert changed == {f"{suite}/second" for suite in accepted}

    tests.set(second="true", third="true")
    due = tests.due("pass", "pass", "fail" if has_baseline else "pass")
    due |= {(suite, "second"): "fail" for suite in accepted}
    got = results_in(*runs_with(project, [each for each in features if each != "accept"]))
    assert unaffected | got == due


def test_workers_with_a_target_are_refused(project):
    AllFormats(project, ["tap"])
    (run,) = runs_with(project, REFUSED)
    assert run.code == 2 and "PASS" not in run.out
