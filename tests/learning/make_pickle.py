"""Pickle results with a release: run this from a checkout of it, as `python - FILE < make_pickle.py`."""

import pickle
import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from pacbayes import CertifiedClassifier, certify, certify_model, certify_summary, certify_vote


def save():
    X, y = make_moons(400, noise=0.2, random_state=0)
    classifiers = {}
    for kernel in "linear", "rbf":
        for name, share in (kernel, 0), (f"{kernel}, prior_share", 0.5):
            model = CertifiedClassifier(kernel, prior_share=share, random_state=0).fit(X[:30], y[:30])
            answers = {"predict": model.predict(X[-10:]), "predict_proba": model.predict_proba(X[-10:])}
            classifiers[name] = {"model": model, "X": X[-10:], **answers}

    forest = RandomForestClassifier(5, random_state=0).fit(X[:200], y[:200])
    results = {
        "certify": certify([0.8, 0.1, 0.1], [0, 0.1, 0.3], 100),
        "draws": certify_summary(0.03, 5000, 60_000, 0.025, draws=150_000),
        "vote": certify_vote(np.arange(900).reshape(300, 3) % 10 == 0),
        "holdout": certify_model(forest, X[200:], y[200:], rows="held_out", candidates=3),
        "out_of_bag": certify_model(forest, X[:200], y[:200], rows="training"),
        "kernel": certify_model(SVC(gamma=1).fit(X, y), X, y, rows="training"),
    }
    certificates = {}
    for name, result in results.items():
        certificates[name] = {"certificate": result, "table": result._repr_html_().partition("</table>")[0]}
        if hasattr(result, "to_json"):
            certificates[name]["json"] = result.to_json()
    Path(sys.argv[1]).write_bytes(pickle.dumps({"classifiers": classifiers, "certificates": certificates}))


if __name__ == "__main__":
    save()
