"""Reading and certifying a table of 100 classifiers, against `pandas.read_csv` alone."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import medians, ratio
from pacbayes.formats.report import report
from pacbayes.formats.table import read_table

NAMES = np.array(["plane", "car", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"])

# Prints how far certifying a table lifts a fresh process's peak memory.
PEAK = """
import sys, threading, time, psutil
from pacbayes.formats import report, table
table.read_table(b"label,a\\n1,1")
process = psutil.Process()
peak = start = process.memory_info().rss
def certify():
    report.report(table.read_table(open(sys.argv[1], "rb").read()), 0.05, False)
work = threading.Thread(target=certify)
work.start()
while work.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.001)
print(peak - start)
"""


def predictions(rows):
    """Ten classes, and classifiers that guess at random on a quarter of the rows."""
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=(rows, 1))
    cells = np.where(rng.uniform(size=(rows, 100)) < 0.25, rng.integers(10, size=(rows, 100)), labels)
    return pd.DataFrame(np.hstack([labels, cells]), columns=["label", *(f"h{i}" for i in range(100))])


def certify_file(path, label="label"):
    return report(read_table(path.read_bytes(), label), 0.05, optimise=False)


def measure():
    large = predictions(100_000)
    fractions = pd.DataFrame(np.random.default_rng(0).uniform(size=(100_000, 100)).round(6)).add_prefix("h")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for kind, table, label in [
            ("fractional losses", fractions, None),
            ("0-1 losses", large.iloc[:, 1:].ne(large.label, axis=0).astype(int), None),
            ("class names", large.apply(lambda column: NAMES[column]), "label"),
            ("predictions", large, "label"),
        ]:
            table.to_csv(path, index=False)
            times = medians(
                lambda label=label: certify_file(path, label), lambda: pd.read_csv(path), rounds=5
            )
            yield ratio(f"table / read_csv, {kind}", *times, "ms", most=2)

        large[:10_000].to_csv(small := Path(folder, "small.csv"), index=False)
        times = medians(lambda: certify_file(path), lambda: certify_file(small), rounds=3)
        yield ratio("table time, 100,000 / 10,000 rows", *times, "ms", most=12)
        peaks = [int(subprocess.check_output([sys.executable, "-c", PEAK, file])) for file in (path, small)]
        yield ratio("table memory, 100,000 / 10,000 rows", *peaks, "MB", most=12)
