"""A real git repository in a project's folder."""

import shutil

from support.project import REPOSITORY, output_of


def copy_sources(folder):
    """What a clone would hold if this work tree were committed."""
    names = output_of("git", "ls-files", "-zco", "--exclude-standard", cwd=REPOSITORY)
    for name in filter(lambda name: (REPOSITORY / name).is_file(), names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, folder / name)


def git(project, *arguments, cwd="."):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    process = project.command("git", *identity, *arguments, cwd=cwd)
    assert process.returncode == 0, process.stderr
    return process.stdout.decode().strip()


def commit(project, subject="change"):
    """Commits everything, and returns the hash."""
    if not (project / ".git").exists():
        git(project, "init", "-q", "-b", "main")
    git(project, "add", "-A")
    git(project, "commit", "-q", "--allow-empty", "-m", subject)
    return git(project, "rev-parse", "HEAD")


def become_a_clone(project, *options):
    """Moves the project's repository to ../server/upstream, and puts a clone of it in its place."""
    upstream = project.root.parent / "server/upstream"
    git(project, "config", "uploadpack.allowFilter", "true")
    shutil.move(project.root, upstream)
    project.root.mkdir()
    git(project, "clone", "-q", *options, upstream.as_uri(), ".")
    return upstream


def svn(project, *arguments):
    process = project.command("svn", "-q", *arguments, env={"LC_ALL": "C.UTF-8"})
    assert process.returncode == 0, process.stderr


def svn_commit(project):
    """Commits everything, to a repository beside the project."""
    if not (project / ".svn").exists():
        repository = project.root.parent / "repository"
        assert project.command("svnadmin", "create", repository).returncode == 0
        svn(project, "checkout", repository.as_uri(), ".")
        svn(project, "propset", "svn:ignore", ".assay", ".")
    svn(project, "add", "--force", ".")
    svn(project, "commit", "-m", "change")
    svn(project, "update")
