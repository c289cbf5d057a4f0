"""Seeded inputs that lean on the extremes."""

import numpy as np

EDGES = [0.0, 1.0, 5e-324, 1e-309, 1e-300, 0.5, 1 - 2.0**-53, 2.0**-53]


def probabilities(rng, size):
    kinds = [
        rng.uniform(size=size),
        10 ** rng.uniform(-20, 0, size),
        10 ** rng.uniform(-323, 0, size),
        1 - 10 ** rng.uniform(-16, 0, size),
        rng.choice(EDGES, size),
    ]
    return np.choose(rng.integers(len(kinds), size=size), kinds)


def budgets(rng, size):
    kinds = [
        10 ** rng.uniform(-4, 1, size),
        10 ** rng.uniform(-35, 3, size),
        10 ** rng.uniform(-300, 3, size),
        rng.choice([0, 5e-324, 1e-300, 1e-100, 36.5, 40, 745, 1e308, np.inf], size),
    ]
    return np.choose(rng.integers(len(kinds), size=size), kinds)


def weights(rng, m):
    drawn = [rng.dirichlet(np.ones(m)), np.ones(m), probabilities(rng, m)][rng.integers(3)]
    drawn[rng.integers(m)] += drawn.sum() < 1e-3
    return drawn / drawn.sum() * (1 + rng.choice([0, 9e-6, -9e-6]))


def experiments(seed, count):
    """Keyword arguments for `certify`."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        m = int(rng.choice([1, 2, 3, 7]))
        posterior = weights(rng, m)
        near = posterior * (1 + 1e-9 * rng.normal(size=m))
        yield {
            "posterior": posterior,
            "errors": probabilities(rng, m),
            "n": int(rng.choice([1, 2, 100, 10**12, 10 ** rng.uniform(0, 12)])),
            "delta": float(rng.choice([0.05, 1e-300, 1 - 2.0**-53, 10 ** rng.uniform(-12, -0.01)])),
            "prior": near if rng.uniform() < 0.2 else weights(rng, m),
        }
