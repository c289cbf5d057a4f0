"""PAC-Bayes certificates that are never too optimistic.

The names in ``__all__`` and the Sphinx extension ``pacbayes.sphinx`` are public. The rest is internal.
"""

from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pacbayes.learning.model import certify_ensemble, certify_model
from pacbayes.learning.result import ModelCertificate
from pacbayes.maths.bernoulli import kl
from pacbayes.maths.bounds import compare_bounds
from pacbayes.maths.certificate import Certificate, certify, certify_summary, notebook_plots
from pacbayes.maths.gaussian import certify_gaussian, gaussian_kl
from pacbayes.maths.holdout import holdout_bound
from pacbayes.maths.inverse import kl_lower, kl_upper
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.maths.optimal_vote import optimal_vote_posterior
from pacbayes.maths.samples import samples_needed
from pacbayes.maths.vote import VoteCertificate, certify_vote

if TYPE_CHECKING:
    from pacbayes.hosts.embed.notebook import embed
    from pacbayes.hosts.panel.explorer import Explorer
    from pacbayes.learning.classifier import CertifiedClassifier as CertifiedClassifier
    from pacbayes.state.experiment import Experiment
    from pacbayes.views.train.learning import learn as train_example

__version__ = metadata.version("pacbayes")

__all__ = [
    "Certificate",
    "Experiment",
    "Explorer",
    "ModelCertificate",
    "VoteCertificate",
    "certify",
    "certify_ensemble",
    "certify_gaussian",
    "certify_model",
    "certify_summary",
    "certify_vote",
    "compare_bounds",
    "embed",
    "gaussian_kl",
    "holdout_bound",
    "kl",
    "kl_lower",
    "kl_upper",
    "optimal_posterior",
    "optimal_vote_posterior",
    "samples_needed",
    "train_example",
]

# Param and Panel take a second to import, which a script that wants one number should not pay.
_ON_FIRST_USE = {
    "CertifiedClassifier": "pacbayes.learning.classifier:CertifiedClassifier",
    "Experiment": "pacbayes.state.experiment:Experiment",
    "Explorer": "pacbayes.hosts.panel.explorer:Explorer",
    "embed": "pacbayes.hosts.embed.notebook:embed",
    "train_example": "pacbayes.views.train.learning:learn",
}

with suppress(ImportError):  # `from pacbayes import *` must work without scikit-learn
    if find_spec("sklearn"):
        __all__ += ["CertifiedClassifier"]


def _kl_plot(certificate: Certificate) -> str:
    from pacbayes.plots.svg import certificate_svg  # which is slow to import

    return certificate_svg(certificate)


notebook_plots.append(_kl_plot)


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'pacbayes' has no attribute {name!r}")
    return resolve_name(_ON_FIRST_USE[name])


def __dir__() -> list[str]:
    return sorted(__all__)
