"""The stops of docs/teaching.md: each has a link, and all but two have the same state as an embed."""

import re

from tests.running import ROOT

TEACHING = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
STOPS = re.findall(r"(?ms)^### \d+ min: .*?(?=^#)", TEACHING)
QUERIES = re.findall(r"(?m)^(?:Server only: )?`\?(.*)`$", TEACHING)


def embeds(text):
    """The options of each embed."""
    blocks = re.findall(r"(?ms)^ *```\{pacbayes\}\n(.*?)^ *```$", text)
    return [dict(re.findall(r"(?m)^ *:(\w+): (.*)$", block)) for block in blocks]
