"""Reads the code blocks and links of the manual."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness import REPO

PAGES = sorted(
    [*REPO.glob("*.md"), *REPO.glob("docs/*.md"), *REPO.glob("agents/*/*.md"), *REPO.glob("examples/*/README.md")]
)

_BLOCK = re.compile(r"(?:^`(?P<file>[\w./]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    # The file that it is, where a line before it names one.
    file: str | None


def blocks(page: Path) -> list[Block]:
    text = page.read_text()

    def place(offset: int) -> str:
        return f"{page.relative_to(REPO)}:{len(text[:offset].splitlines())}"

    return [
        Block(place(found.start("text")), *found.group("language", "text", "file")) for found in _BLOCK.finditer(text)
    ]


def prose(page: Path) -> str:
    return _BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def lacking(shown: str, output: str) -> str | None:
    """The first line of `shown` that `output` does not have, in order. `...` stands for any text."""
    position = 0
    for line in shown.splitlines():
        found = re.compile(".*".join(re.escape(part.strip()) for part in line.split("..."))).search(output, position)
        if not found:
            return line
        position = found.start()
    return None
