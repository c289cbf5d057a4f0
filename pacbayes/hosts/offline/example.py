"""An author's own numbers as presets, for a recorded view. Each is the only choice of its field."""

from collections.abc import Mapping
from dataclasses import replace

from pacbayes.figure.inputs import is_own, read_experiment
from pacbayes.formats.presets import Presets, find_name

_GIVEN = "Given"


def example_presets(texts: Mapping[str, str], presets: Presets) -> Presets | None:
    """Presets that start on the options' values; or None, if `presets` offer those already."""
    inputs, names = read_experiment(texts, presets)
    example = replace(presets, prior=inputs["prior"], classifiers=names)
    start = {"n": inputs["n"], "delta": inputs["delta"]}
    if is_own("errors", texts, presets) or is_own("posterior", texts, presets):
        # The other presets were chosen for other classifiers.
        start |= {"posterior": _GIVEN, "errors": _GIVEN}
        example = replace(example, posterior={_GIVEN: inputs["posterior"]}, errors={_GIVEN: inputs["errors"]})
        return replace(example, n=(inputs["n"],), delta=(inputs["delta"],), start=start)

    for field in "posterior", "errors":
        start[field] = find_name(presets.named(field), texts.get(field, presets.start[field]))
    if inputs["n"] not in presets.n:
        example = replace(example, n=(inputs["n"],))
    if inputs["delta"] not in presets.delta:
        example = replace(example, delta=(inputs["delta"],))
    return None if example == presets else replace(example, start=start)
