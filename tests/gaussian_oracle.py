"""Gaussian posteriors from their definitions, in mpmath. Nothing here is shared with the code under test."""

import numpy as np

from tests.oracle import mp


def matrix(value, size):
    """A covariance in any of its three forms; of a matrix, the symmetric part."""
    value = np.asarray(value, dtype=float)
    full = mp.matrix((value if value.ndim == 2 else np.diag(np.broadcast_to(value, size))).tolist())
    return (full + full.T) / 2


def vector(value):
    return mp.matrix(np.asarray(value, dtype=float).tolist())


def divergence(mean, covariance, prior_mean, prior_covariance):
    inverse, shift, size = prior_covariance**-1, mean - prior_mean, len(mean)
    ratio = inverse * covariance
    trace = mp.fsum(ratio[i, i] for i in range(size))
    logs = mp.log(mp.det(prior_covariance)) - mp.log(mp.det(covariance))
    return (trace - size + (shift.T * inverse * shift)[0] + logs) / 2


def loss(moments, y):
    """From the mean and the variance of f at each row."""
    losses = [
        mp.ncdf(-int(label) * m / mp.sqrt(v)) if v else int(int(label) * m <= 0)
        for (m, v), label in zip(moments, y, strict=True)
    ]
    return mp.fsum(losses) / len(y)


def linear_loss(mean, covariance, X, y):
    return loss([((x.T * mean)[0], (x.T * covariance * x)[0]) for x in map(vector, X)], y)


def rbf(X, points, gamma):
    return mp.matrix([[mp.exp(-gamma * mp.norm(vector(x) - vector(z)) ** 2) for z in points] for x in X])
