"""Speed, as ratios measured in one run. `python -m benchmarks [PART ...]`, in a clone with the test extra."""
