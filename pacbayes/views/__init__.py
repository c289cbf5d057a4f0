"""The views, each in a folder of its own. The first is home, and the tabs are in this order."""

from pacbayes.views.experiment.view import ExperimentView
from pacbayes.views.tour.view import Tour
from pacbayes.web.view import View

VIEWS: tuple[type[View], ...] = (
    ExperimentView,
    Tour,
)
