"""A library under test that depends on its own copy of one that the system has too."""

from support.project import compile_library


def own_copy_of(project, name, folder, *link_flags):
    """T.SCR then passes only if the copy in that folder is the one that gets loaded."""
    copy = project.write(f"{folder}/{name}", "")
    source = project.write("copy.c", "int is_own_copy = 1;")
    compile_library(source, copy, f"-Wl,-soname,{name}", compiler="gcc")
    source = project.write(
        "user.c",
        "extern int is_own_copy __attribute__((weak));\nint has(void) { return !!&is_own_copy; }",
    )
    flags = ["-Wl,--no-as-needed", copy, *link_flags]
    compile_library(source, project / "libuser.so", *flags, compiler="gcc")
    project.write("U.GRA", 'HAS $DLL=user $CALL="int R()" $EXPECTED R=NUM')
    project.write("T.SCR", "@NEWALIAS u U.GRA\nu HAS EV_R=1")
