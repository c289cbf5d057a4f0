"""The links of docs/teaching.md."""

import re

from tests.running import ROOT

TEACHING = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
QUERIES = list(dict.fromkeys(re.findall(r"localhost:5006/app\?([^\s)]*)", TEACHING)))
