"""Fitted scikit-learn models, and our own learner, to certificates.

scikit-learn is optional and slow to import, so `model` and `result`, which `import pacbayes`
loads, reach the other modules only when they are called.
"""
