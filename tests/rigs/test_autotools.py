"""The daily tester's stages from the manual, on a real autotools project in Subversion."""

import re

from support.docs import blocks
from support.mail_server import PASSWORD, mail_server
from support.needs import need
from support.repository import svn_commit

need("autoreconf", "makeinfo", "doxygen")

FILES = {
    "configure.ac": "AC_INIT([twice], [1.0])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    "Makefile.am": "bin_PROGRAMS = twice\ninfo_TEXINFOS = twice.texi\ndvi:\n",
    "twice.c": "/** @file */\n#include <stdio.h>\n/** Doubles a number. */\n"
    'int main(void) { int n; return scanf("%d", &n) != 1 || printf("%d\\n", 2 * n) < 0; }\n',
    "twice.texi": "\\input texinfo\n@setfilename twice.info\n@settitle twice\n"
    "@node Top\n@top twice\nIt doubles.\n@bye\n",
    "Doxyfile": "INPUT = twice.c\nGENERATE_LATEX = NO\nHAVE_DOT = NO\n",
    "regtests/sanity-text.txt": "twice <small\t../answers/small.txt\n",
    "regtests/coffee-text.txt": "twice <%CD/large\t../answers/large.txt\n",
    "regtests/input/small": "2\n",
    "regtests/answers/small.txt": "4\n",
    "regtests/answers/large.txt": "2000\n",
    "../coffee/large": "1000\n",
}


def test_every_stage_passes_and_a_file_left_out_of_the_release_fails(project, tmp_path):
    (settings,) = blocks("docs/daily.md", "toml")
    stages = settings[settings.index("[[daily.stage]]") :]
    stages = stages.replace("/srv/coffee", str(tmp_path / "coffee"))
    for name, text in FILES.items():
        project.write(name, text)
    with mail_server(tmp_path) as inbox:
        project.write("assay.toml", f"[daily]\n{inbox.settings}\n{stages}")
        svn_commit(project)
        run = project.assay("daily", env={"ASSAY_SMTP_PASSWORD": PASSWORD})
        body = inbox.last().get_content()
        assert run.code == 0, body
        stages = re.findall(r"^(\w+) +pass", body, re.M)
        assert stages == "export build sanity coffee manual doxygen distcheck".split()
        assert body.count("1 passed, 0 failed") == 2

        project.write("extra.h", "")
        project.write("twice.c", '#include "extra.h"\n' + FILES["twice.c"])
        svn_commit(project)
        assert project.assay("daily", env={"ASSAY_SMTP_PASSWORD": PASSWORD}).code == 1
        assert inbox.last()["Subject"] == "[project] FAIL: distcheck at r2"
        assert "extra.h: No such file" in inbox.last().get_content()
