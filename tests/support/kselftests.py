"""An installed kselftest folder whose tests are shell scripts."""

# With what run_kselftest.sh makes of each.
KSELFTESTS = {
    "net:quiet": ("true", "pass"),
    "net:speaks": ("echo TAP version 13; echo 1..1; echo ok 1 a", "pass"),
    "net:bails": ("echo 1..2; echo 'Bail out! no device'; exit 1", "fail"),
    "net:skips": ("echo needs root; exit 4", "skip"),
    "net:skips_late": ("echo 1..3; echo ok 1 a; echo 'ok 2 # SKIP'; exit 4", "skip"),
    "net:exits": ("echo 1..1; echo ok 1; exit 77", "fail"),
    "net:crashes": ("kill -SEGV $$", "fail"),
    "net:odd-name.sh": ('test "$*" = "-a 1"', "pass"),
    "net:sub/in_its_folder": ("test -e in_its_folder", "pass"),
    "net:unmarked": ("true", "pass"),
    "net:missing": (None, "fail"),
    "fs/deep:slow": ("exec sleep 30", "fail"),
}


def install_kselftests(project, tests=KSELFTESTS, folder="ks"):
    for name, (body, _) in tests.items():
        if body is not None:
            project.script(f"{folder}/{name.replace(':', '/')}", body)
    if "net:unmarked" in tests:
        (project / f"{folder}/net/unmarked").chmod(0o644)
    project.write(f"{folder}/fs/deep/settings", "# seconds\ntimeout=1\n")
    project.write(f"{folder}/kselftest-list.txt", "".join(f"{name}\n" for name in tests))
    project.env["KSELFTEST_ODD_NAME_SH_ARGS"] = "-a 1"
