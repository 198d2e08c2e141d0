"""A suite in the shape of PostgreSQL's, against Debian's server on a private socket."""

import os
import tempfile

import pytest
from support.needs import need
from support.project import is_gone

need("/usr/lib/postgresql/15")

SETTINGS = '''
tests = ["sql/*.sql"]
command = ["psql", "-X", "-a", "-q", "-A", "-t"]
stdin = "{test}"
reference = ["expected/{stem}.out", "expected/{stem}_[0-9].out"]
path = ["/usr/lib/postgresql/15/bin"]
env = { PGHOST = "{suite_tmp}", PGDATA = "{suite_tmp}/data", PGUSER = "t", PGDATABASE = "postgres" }
setup = """
chmod 700 $PGHOST && chown $OWNER $PGHOST && cd $PGHOST &&
$AS initdb -U t -A trust --no-sync &&
$AS pg_ctl start -l log -o "-F -h '' -k $PGHOST" && head -1 data/postmaster.pid > {root}/pid"""
teardown = "cd $PGHOST && $AS pg_ctl stop -m fast"
stages = [["tables"], ["left", "right"], ["count"]]
'''

# The server refuses to run as root.
SERVER = {"OWNER": str(os.geteuid()), "AS": ""}
if os.geteuid() == 0:
    SERVER = {"OWNER": "postgres", "AS": "setpriv --reuid=postgres --regid=postgres --clear-groups"}


@pytest.fixture
def run(project):
    project.suite(SETTINGS)
    for name, sql, answer in [
        ("tables", "create table t (n int);", ""),
        ("left", "insert into t values (1);", ""),
        ("right", "insert into t values (2);", ""),
        ("count", "select sum(n) from t;", "3\n"),
    ]:
        project.write(f"sql/{name}.sql", f"{sql}\n")
        project.write(f"expected/{name}.out", f"{sql}\n{answer}")
    # A socket's path must be short, and open to the server's user.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o711)
        yield lambda *arguments: project.run("--state-dir", folder, *arguments, env=SERVER)


def test_a_late_test_gets_its_server_and_its_earlier_stages(project, run):
    (project / "expected/count.out").rename(project / "expected/count_1.out")
    project.write("expected/count.out", "as on some other platform\n")
    result = run("-j2", "sql/count.sql")
    assert list(result.statuses.values()) == ["pass"] * 4 and result.err == "", result.out
    assert is_gone(project.pid_in("pid"))


def test_a_changed_row_fails_the_test_that_sees_it(project, run):
    for name in ("sql/left.sql", "expected/left.out"):
        project.write(name, project.read(name).replace("(1)", "(5)"))
    assert [name for name, status in run().statuses.items() if status != "pass"] == [
        "sql/count.sql"
    ]
