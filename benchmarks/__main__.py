import os
import platform
import sys
from importlib.metadata import version

from benchmarks import figure, hall, library, models, offline, page, room, tables, train

PARTS = {
    part.__name__.removeprefix("benchmarks."): part
    for part in (library, models, tables, page, offline, figure, train, hall, room)
}

chosen = sys.argv[1:] or list(PARTS)
if not set(chosen) <= set(PARTS):
    sys.exit(f"The parts are: {', '.join(PARTS)}")
versions = ", ".join(f"{name} {version(name)}" for name in ("panel", "bokeh", "numpy", "scipy", "pandas"))
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {versions}")
missed = 0
for part in chosen:
    for row in PARTS[part].measure():
        print(row, flush=True)
        missed += not row.met
sys.exit(bool(missed))
