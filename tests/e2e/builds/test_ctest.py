"""What the random projects leave out: time, order, selection, and CTest's rarer properties."""

import json

import pytest
from support.harnesses import by_name, cmake, ctest_verdicts, sh_tests
from support.project import ASSAY

# It fails if another such test runs beside it.
LONER = "mkdir busy || exit 1; sleep 0.2; rmdir busy"
FIXTURE = dict(
    down=("echo down >> log; rm up", "FIXTURES_CLEANUP f"),
    use=("echo use >> log; test -e up", "FIXTURES_REQUIRED f"),
    up=("echo up >> log; touch up", "FIXTURES_SETUP f"),
    other="true",
)


def test_selecting_one_test_brings_its_fixture_in_order(project):
    cmake(project, sh_tests(**FIXTURE))
    assert set(by_name(project.run("build::use"))) == {"up", "use", "down"}
    assert project.run("build::use", "--shuffle", "-j4", "--repeat=2").code == 0
    assert project.read("build/log").split() == ["up", "use", "down"] * 3


def test_shards_and_workers_keep_a_fixture_together(project):
    cmake(project, sh_tests(**FIXTURE))
    shards = sorted((set(by_name(project.run(f"--shard={i}/2"))) for i in "12"), key=len)
    assert shards == [{"other"}, {"up", "use", "down"}]
    project.script("../login", 'exec sh -c "$2"')
    run = project.run("--ssh-command", project / "../login", "--ssh", "one", "two")
    assert set(run.statuses.values()) == {"pass"}


def test_a_daemon_of_a_fixture_lives_until_its_clean_up(project):
    tests = sh_tests(
        up=("sleep 60 >/dev/null 2>&1 & echo $! > pid", "FIXTURES_SETUP f"),
        use=("sleep 0.2; kill -0 $(cat pid)", "FIXTURES_REQUIRED f"),
        down=("kill $(cat pid)", "FIXTURES_CLEANUP f"),
    )
    cmake(project, tests)
    assert project.run().code == 0


@pytest.mark.parametrize(
    "properties", ["RESOURCE_LOCK a", "RUN_SERIAL ON", "PROCESSORS 3", "PROCESSORS 9"]
)
def test_tests_that_ask_for_it_take_turns(project, properties):
    cmake(project, sh_tests(a=(LONER, properties), b=(LONER, properties), c=(LONER, properties)))
    assert set(project.run("-j4").statuses.values()) == {"pass"}


def test_a_test_that_fails_beside_others_runs_again_alone_unless_the_user_says_otherwise(project):
    slow = LONER.replace("0.2", "1")  # so that the two meet on a busy machine too
    cmake(project, sh_tests(a=slow, b=slow, bad="false"))
    project.write("Makefile", f"all:\n\t+{ASSAY} --json ../report.json $(FLAGS)\n")

    def statuses(flags):
        output = project.command("make", "-j3", f"FLAGS={flags}").stdout.decode()
        tests = json.loads(project.report_file.read_text())["tests"]
        return sorted(test["status"] for test in tests), output

    found, output = statuses("")
    assert found == ["fail", "flaky", "pass"] and "alone" in output
    assert statuses("-j3")[0] == statuses("--retries=0")[0] == ["fail", "fail", "pass"]


def test_timeouts_are_those_of_ctest_and_no_property_excuses_one(project):
    tests = sh_tests(
        inverted=("sleep 60", "TIMEOUT 0.3 WILL_FAIL ON"),
        matches=("echo fine; sleep 60", "TIMEOUT 0.3 PASS_REGULAR_EXPRESSION fine"),
        late=("echo go; sleep 60", 'TIMEOUT_AFTER_MATCH "0.3;go"'),
        extended=("echo go; sleep 1.5", 'TIMEOUT 1 TIMEOUT_AFTER_MATCH "60;go"'),
        default="sleep 60",
        none=("sleep 1.5", "TIMEOUT 0"),
    )
    cmake(project, "set(DART_TESTING_TIMEOUT 1 CACHE STRING seconds)\ninclude(CTest)\n" + tests)
    run = project.run("-j6")
    assert by_name(run) == ctest_verdicts(project, "-j6")
    assert [test["cause"] for test in run.report["tests"]].count("timeout") == 4
    assert project.run("build::none", "--timeout=0.2").verdict == ("fail", "timeout")


def test_output_of_a_child_that_outlives_the_test_counts(project):
    cmake(project, sh_tests(t=("(sleep 1.5; echo bad) &", "FAIL_REGULAR_EXPRESSION bad")))
    assert project.run("-j1").verdict == ("fail", "mismatch")


def test_ctest_custom_is_heeded(project):
    cmake(project, sh_tests(left="false", t='test -e "made it" && test $CUSTOM = yes'))
    project.write(
        "build/CTestCustom.cmake",
        "set(CTEST_CUSTOM_TESTS_IGNORE left)\nset(ENV{CUSTOM} yes)\n"
        'set(CTEST_CUSTOM_PRE_TEST "touch \\"made it\\"")\n'
        'set(CTEST_CUSTOM_POST_TEST "rm \\"made it\\"")\n',
    )
    assert by_name(project.run()) == {"t": "pass"}
    assert not (project / "build/made it").exists()
    assert ctest_verdicts(project) == {"t": "pass"}


def test_an_unknown_property_is_named_and_fails_the_test_if_ctest_knows_it(project):
    cmake(project, sh_tests(a=("true", "OWN_NOTE 1"), b=("true", "FUTURE 1")))
    project.write("root/Help/prop_test/FUTURE.rst", "")
    with open(project / "build/CMakeCache.txt", "a") as cache:
        cache.write(f"CMAKE_ROOT:INTERNAL={project / 'root'}\n")
    run = project.run()
    assert by_name(run) == {"a": "pass", "b": "fail"}
    assert "OWN_NOTE" in run.err and "FUTURE" in run.err


def test_resource_groups_get_their_share(project):
    spec = {"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "7", "slots": 4}]}]}
    project.write("spec.json", json.dumps(spec))
    sees = "test $CTEST_RESOURCE_GROUP_COUNT-$CTEST_RESOURCE_GROUP_1_GPUS = 2-id:7,slots:2"
    tests = sh_tests(
        fits=(sees, "RESOURCE_GROUPS 2,gpus:2"), greedy=("true", "RESOURCE_GROUPS gpus:5")
    )
    cmake(project, tests, f"-DCTEST_RESOURCE_SPEC_FILE={project / 'spec.json'}")
    assert by_name(project.run()) == ctest_verdicts(project) == {"fits": "pass", "greedy": "fail"}


def test_a_generator_with_several_configurations_takes_one(project):
    cmake(project, sh_tests(t="test $<CONFIG> = Release"), "-G", "Ninja Multi-Config")
    assert project.run().code == 1
    assert project.run("--build-config", "Release").code == 0
    run = project.assay("--build-config", "Fast")
    assert run.code == 2 and "use one of Debug, Release" in run.err


def test_tests_that_wait_for_each_other_are_refused(project):
    cmake(project, sh_tests(a=("true", "DEPENDS b"), b=("true", "DEPENDS a")))
    run = project.assay()
    assert run.code == 2 and "wait for each other" in run.err


def test_labels_of_a_folder_become_tags_and_the_log_of_ctest_is_left_alone(project):
    cmake(project, "set_directory_properties(PROPERTIES LABELS unit)\n" + sh_tests(t="true"))
    ctest_verdicts(project)
    before = project.files()
    assert project.run("--tag", "unit").statuses == {"build::t": "pass"}
    assert project.files() == before


def test_a_retry_finds_what_earlier_users_of_its_fixture_left(project):
    tests = sh_tests(
        other="sleep 0.3",
        up=(": > db", "FIXTURES_SETUP f"),
        leak=("echo leak >> db", "FIXTURES_REQUIRED f"),
        verify=("sleep 0.1; ! grep leak db", "FIXTURES_REQUIRED f"),
    )
    cmake(project, tests)
    assert by_name(project.run()) == ctest_verdicts(project)


def test_a_clean_up_is_judged_after_the_retry_of_its_test(project):
    use = "test -e once && touch leak || { touch once; exit 1; }"
    tests = sh_tests(use=(use, "FIXTURES_REQUIRED f"), down=("! rm leak", "FIXTURES_CLEANUP f"))
    cmake(project, tests)
    project.suite('tests = "build"\n[[suite.override]]\ntests = "use"\nretries = 1')
    assert by_name(project.run("-j2")) == {"use": "flaky", "down": "fail"}


@pytest.mark.parametrize("properties", ["RESOURCE_LOCK a", "RUN_SERIAL ON"])
def test_the_history_does_not_reorder_tests_that_take_turns(project, properties):
    codes = dict(write="echo bad > out", read="! grep bad out", clear="rm -f out")
    cmake(project, sh_tests(**{name: (code, properties) for name, code in codes.items()}))
    assert by_name(project.run("-j2")) == by_name(project.run("-j2")) == ctest_verdicts(project)


def test_building_for_one_test_covers_what_it_names_and_tells_of_the_rest(project):
    text = ""
    for name in ["a", "by_flag", "by_env", "unnamed"]:
        project.write(f"{name}.c", "int main(void) { return 0; }\n")
        text += f"add_executable({name} {name}.c)\n"
    text += "add_test(NAME t COMMAND a --with=$<TARGET_FILE:by_flag>)\n" + sh_tests(other="true")
    text += "set_tests_properties(t PROPERTIES ENVIRONMENT H=$<TARGET_FILE:by_env>)"
    cmake(project, text, "-G", "Ninja", language="C")
    assert project.run("--build", "build::t").code == 0
    built = {path.name for path in (project / "build").iterdir()}
    assert {"by_flag", "by_env"} <= built and "unnamed" not in built
    assert project.run("--build").code == 0
    (project / "unnamed.c").touch()
    assert "unnamed.c is newer" in project.run("--build", "build::t").err


def test_failed_takes_the_cases_that_a_placeholder_stood_for(project):
    project.write("cases.cmake", "add_test(t_NOT_BUILT t_NOT_BUILT)\n")
    include = f'set_directory_properties(PROPERTIES TEST_INCLUDE_FILES "{project / "cases.cmake"}")'
    cmake(project, sh_tests(other="true") + include)
    assert "t is not built" in project.run().out
    project.write("cases.cmake", "add_test(T.a false)\n")
    assert by_name(project.run("--failed")) == {"T.a": "fail"}


def test_a_disabled_test_is_a_skip_even_if_its_folder_is_missing(project):
    cmake(project, sh_tests(t=("true", "DISABLED ON WORKING_DIRECTORY /no/such/folder")))
    assert by_name(project.run()) == ctest_verdicts(project) == {"t": "skip"}
