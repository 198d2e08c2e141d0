"""What the relocatable archive must do, wherever it is unpacked."""

from support.docs import blocks
from support.samples import every_format

CARRIED_LIBM = "libm.so.6 is the copy in assay's archive"


def unpack_and_run(project):
    """A script for a folder with the archive in it, whose name may have any characters. The
    project must be in its folder `project`."""
    (unpack,) = [each for each in blocks("docs/installing.md", "sh") if "tar -x" in each]
    return f"{unpack}cd project && {every_format(project)} && assay history --json -"


def check_run(output, with_system_libc):
    assert "6 passed, 0 failed, 0 known bugs, 6 total" in output, output
    assert '"assay run --html report' in output, output
    assert (CARRIED_LIBM in output) != with_system_libc, output
