"""The experiment in a notebook, or inside another Panel app."""

from pacbayes.models.experiment import Experiment
from pacbayes.models.visit import Visit
from pacbayes.views.live import Live


class Explorer(Live):
    """Shows an `Experiment`, a new one by default. In a notebook, call ``panel.extension()`` first.

    Its `experiment` is live both ways: set a value from Python and the page follows; click, and Python
    reads the new value.

    >>> explorer = Explorer()
    >>> explorer.experiment.posterior = "Point"
    >>> round(explorer.experiment.kl_divergence(), 6)
    1.098612
    """

    def __init__(self, experiment: Experiment | None = None) -> None:
        if not isinstance(experiment, Experiment | None):
            raise ValueError(f"experiment must be an Experiment, not {type(experiment).__name__}")
        super().__init__(Visit(experiment or Experiment(), embed=True))
