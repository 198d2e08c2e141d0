"""The proof of safety: in projects that nobody chose, after changes that nobody chose, no test that
--affected leaves out has another verdict in a full run."""

import os
import random
import shutil

import pytest
from support.project import PASSING_TAP
from support.tracing import add_odd_calls, affected

SEEDS = range(int(os.environ.get("ASSAY_SEEDS", "12")))
NAMES = [f"{folder}/{name}" for folder in ["d", "d/in", "e"] for name in "xyz"]

# Each prints something about a path.
PROBES = [
    "cat {}",
    "wc -c <{}",
    "ls -A {}",
    "echo {}/*",
    "find {} -type f | sort",
    "readlink {} | tail -c 4",
    "test -e {} && echo there",
    "test -x {} && echo runs",
    "{}",
    "(. {})",
    "(cd $(dirname {0}) && cat ../$(basename $(dirname {0}))/$(basename {0}))",
    "$R/odd read {} && echo static",
    "ln -s {0} $T/l$$ && cat $T/l$$; rm -f $T/l$$",
    "cp -R {0} $T/c$$ && cat $T/c$$; rm -rf $T/c$$",
    "perl -e 'print -s shift' {}",
    "PATH=$(dirname {0}):$PATH x",
]
WITHOUT_PATH = ["echo $COLOUR", "echo $SIZE", "cat $S/from-setup", "cat $S/from-stage"]


class World:
    def __init__(self, project, seed):
        self.project, self.dice = project, random.Random(seed)
        self.settings = {"size": "1", "setup": "d/x", "isolate": "false"}

    def put(self, name):
        """Anything at all, in the place of what is there."""
        path = self.project / name
        for place in [path, *path.parents]:
            if place.is_symlink() or place.is_file():
                place.unlink()
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        kind = self.dice.choice(["file"] * 4 + ["link", "link", "folder", "nothing"])
        if kind == "file":
            text = self.dice.choice(
                ["yes!", "no!!", "", f"#!/bin/sh\necho {self.dice.randrange(9)}"]
            )
            self.project.write(name, text).chmod(self.dice.choice([0o644, 0o755]))
            os.utime(path, (1, 1))
        elif kind == "link":
            path.symlink_to(os.path.relpath(self.project / self.dice.choice(NAMES), path.parent))
        elif kind == "folder":
            self.project.write(f"{name}/{self.dice.choice('xy')}", "")

    def probe(self):
        if self.dice.random() < 0.15:
            return self.dice.choice(WITHOUT_PATH)
        return self.dice.choice(PROBES).format("$R/" + self.dice.choice(NAMES + ["d", "e"]))

    def write_test(self, number):
        probes = "\n".join(self.probe() for _ in range(self.dice.randint(1, 2)))
        self.project.script(f"t{number}.test", f"exec 2>/dev/null\n{probes}\ntrue")

    def write_settings(self):
        env = 'R = ".", T = "{tmp}", S = "{suite_tmp}", SIZE = "%s"' % self.settings["size"]
        self.project.write("assay.toml", "")
        self.project.suite(
            f'tests = "t[0-5].test"\nenv = {{ {env} }}\nisolate = {self.settings["isolate"]}',
            "plain",
        )
        setup = f"cat {self.settings['setup']} >{{suite_tmp}}/from-setup 2>&1; true"
        self.project.suite(
            f'tests = ["t[6-9].test", "first.t"]\nenv = {{ {env} }}\nsetup = "{setup}"\n'
            'stages = [["first"]]',
            "staged",
        )

    def make(self):
        add_odd_calls(self.project)
        for name in NAMES:
            self.put(name)
        for number in range(10):
            self.write_test(number)
        self.project.script("first.t", f"cat e/y >$S/from-stage 2>&1; {PASSING_TAP}")
        self.settings["isolate"] = self.dice.choice(["false", "true"])
        self.write_settings()

    def change_one_thing(self):
        kind = self.dice.choice(
            ["file"] * 8 + ["folder", "test", "reference", "variable", "settings"]
        )
        number = self.dice.randrange(10)
        if kind in ["file", "folder"]:
            self.put(self.dice.choice(NAMES if kind == "file" else ["d/in", "e"]))
        elif kind == "test":
            self.write_test(number)
        elif kind == "reference":
            self.project.write(f"t{number}.test.ref", "other\n")
        elif kind == "variable":
            self.project.env["COLOUR"] = str(number)
        else:
            key = self.dice.choice(["size", "setup"])
            self.settings[key] = self.dice.choice(NAMES)
            self.write_settings()

    def make_all_pass(self):
        self.project.run("--state-dir", "../full")
        self.project.assay("accept", "--force", "--state-dir", "../full")
        run = self.project.run("--affected")
        assert run.code == 0, run.out


@pytest.mark.parametrize("seed", SEEDS)
def test_no_test_outside_the_selection_changes_its_verdict(project, seed):
    world = World(project, seed)
    world.make()
    left_out = 0
    for _ in range(8):
        world.make_all_pass()
        world.change_one_thing()
        selected = affected(project)
        full = project.run("--state-dir", "../full").statuses
        assert {test: selected.get(test, "pass") for test in full} == full
        left_out += len(full) - len(selected)
    assert left_out >= 8, "a selection of everything is safe too, and proves nothing"
