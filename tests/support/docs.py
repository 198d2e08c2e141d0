"""Finds the commands that the README and the docs show."""

import re

from support.project import REPOSITORY

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in REPOSITORY.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# Where a command stands in each other kind of block.
EMBEDDED = {
    "": r"^\$ (.*)",
    "crontab": r"&& (.*)",
    "ini": r"ExecStart=/usr/bin/(.*)",
}


def blocks(page, language):
    found = FENCE.findall((REPOSITORY / page).read_text())
    return [text for its_language, text in found if its_language == language]


def commands_in(page):
    """Each is a script for sh."""
    scripts = blocks(page, "sh")
    scripts += [f"make -f - <<'END'\n{text}END" for text in blocks(page, "make")]
    for language, pattern in EMBEDDED.items():
        scripts += re.findall(pattern, "".join(blocks(page, language)), re.M)
    prose = FENCE.sub("", (REPOSITORY / page).read_text())
    return scripts + re.findall(r"`((?:assay|\./dev) [^`]+)`", prose)
