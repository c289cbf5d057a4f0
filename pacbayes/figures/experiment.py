"""What the templates need to show an experiment, on the server and in the offline page alike."""

from typing import Any

from pacbayes.formats.presets import CONTROLS
from pacbayes.models import link
from pacbayes.models.experiment import VECTORS, Experiment, vector


def experiment_context(experiment: Experiment) -> dict[str, Any]:
    vectors = {field: vector(experiment, field).tolist() for field in VECTORS}
    return {
        "certificate": experiment.certificate(),
        "vectors": vectors,
        "chosen": link.experiment_texts(experiment),
        "controls": {field: Experiment.param[field].label for field in CONTROLS},
        "presets": experiment.presets,
        "fits_presets": len(vectors["posterior"]) == len(experiment.presets.prior),
    }
