"""Workers on a real Slurm with two nodes of three CPUs."""

import signal

import pytest
from support.needs import need
from support.project import PASSING_TAP, wait_until
from support.remote_tests import *  # noqa: F403
from support.remote_tests import HANGS_ONCE, Background, many
from support.slurm import slurm

need("root", "slurmctld")


@pytest.fixture(scope="module")
def tools():
    with slurm() as folder:
        yield folder


def queue(project):
    process = project.command("squeue", "-h", "-o%T")
    assert process.returncode == 0
    return process.stdout.decode().split()


@pytest.fixture
def spread(project, tools):
    """Every test also checks that the allocation was released."""
    project.env["PATH"] = f"{tools}:{project.env['PATH']}"
    yield ["--slurm", "2"]
    wait_until(lambda: queue(project) == [])


def test_options_reach_slurm(project, spread):
    project.script(
        "a.test", "squeue -h -j $SLURM_JOB_ID -o '%P %l %a %k %C'", "test 7:00 qa hi 2\n"
    )
    flags = "--partition test --time 7 --account qa --slurm-option=--comment=hi --cpus-per-task 1"
    run = project.run(*spread, *flags.split())
    assert run.code == 0, run.out + run.err


def test_a_worker_has_a_slot_for_each_of_its_node_s_cpus(project, spread):
    many(project, 6, "touch $0.here; until [ $(ls t/*.here | wc -l) = 6 ]; do sleep 0.05; done")
    run = project.run(*spread, "--timeout", "30")
    assert (
        run.code == 0 and sorted(t["node"] for t in run.report["tests"]) == ["n1"] * 3 + ["n2"] * 3
    )


@pytest.mark.parametrize("around", ["salloc -N2", "sbatch --wait -N2 --ntasks-per-node=2 job"])
def test_inside_an_allocation_it_uses_that(project, spread, around):
    many(project, 6, "echo $SLURM_JOB_ID >> jobs; sleep 0.2")
    project.script("job", 'echo $SLURM_JOB_ID >> jobs; exec "$@"')
    under = around.split() + ([] if "job" in around else ["./job"])
    run = project.run(*spread, under=under)
    assert run.code == 0 and {test["node"] for test in run.report["tests"]} == {"n1", "n2"}
    assert len(set(project.read("jobs").split())) == 1


@pytest.mark.parametrize(
    "around, flags, shares",
    [
        ("salloc -N2 --gpus=3", "", ["1", "2"]),
        ("salloc -N2 --gpus=big:4", "", ["2", "2"]),
        ("salloc -N2 --gpus=2 --ntasks-per-gpu=2", "", ["1", "1"]),
        ("salloc -N2 --gpus=2 --cpus-per-gpu=2", "", ["1", "1"]),
        ("salloc -N2 -n2 --gpus-per-task=1", "", ["1", "1"]),
        ("salloc -N2 --gpus-per-node=2", "", ["2", "2"]),
        ("", "--slurm-option=--gpus=4", ["2", "2"]),
    ],
)
def test_each_worker_gets_its_node_s_share_of_the_gpus(project, spread, around, flags, shares):
    meet = "until [ $(wc -l < gpus) = 2 ]; do sleep 0.05; done"
    many(project, 2, f"echo $SLURM_GPUS_ON_NODE >> gpus; {meet}")
    run = project.run(*spread, "-j1", "--timeout", "30", *flags.split(), under=around.split())
    assert run.code == 0 and sorted(project.read("gpus").split()) == shares, run.err


def test_the_users_defaults_for_srun_do_not_shape_a_worker(project, spread):
    many(project, 1, "echo $SLURM_CPUS_ON_NODE > cpus")
    env = {"SRUN_CPUS_PER_TASK": "1", "SLURM_EXACT": "1", "SLURM_MEM_PER_NODE": "99999"}
    run = project.run(*spread, env=env)
    assert run.code == 0 and project.read("cpus") == "3\n", run.err


def test_what_slurm_refuses_is_told_in_its_words(project, spread):
    many(project, 1)
    run = project.run(*spread, "--partition", "none")
    assert run.code == 2 and "invalid partition" in run.err.lower()


@pytest.mark.parametrize("patient", [True, False])
def test_it_says_that_it_waits_in_the_queue(project, spread, patient):
    many(project, 1)
    project.command("salloc", "-N1", "--no-shell", "--job-name=other")
    run = Background(project, *spread)
    wait_until(lambda: "waiting in Slurm's queue for 2 nodes" in run.errors.read_text())
    if not patient:
        run.process.send_signal(signal.SIGINT)
        assert run.finish() == 130 and run.tests["t/0.t"]["status"] == "not-run"
        wait_until(lambda: queue(project) == ["RUNNING"])
    project.command("scancel", "--name=other")
    assert not patient or run.finish() == 0


@pytest.mark.parametrize(
    "target, code", [("$SLURM_JOB_ID.$SLURM_STEP_ID", 0), ("$SLURM_JOB_ID", 1)]
)
def test_scancel_fails_no_test(project, spread, target, code):
    project.script("a.t", f"echo {target} > target; {HANGS_ONCE}")
    project.script("b.t", PASSING_TAP)
    run = Background(project, *spread)
    project.pid_in("pid")
    project.command("scancel", project.read("target").strip())
    assert run.finish() == code and "lost the worker" in run.err
    assert run.tests["a.t"]["status"] == ["pass", "not-run"][code]
