"""The definitions, in mpmath. Nothing here is shared with the code under test."""

import mpmath
from mpmath import mpf

mp = mpmath.mp
mp.dps = 60


def kl(q, p):
    # Both terms are near |p − q| and their sum near its square, so the cancellation needs the digits.
    with mp.workdps(700):
        q, p = mpf(q), mpf(p)
        if (p == 0 and q > 0) or (p == 1 and q < 1):
            return mp.inf
        gap = abs(p - q) / max(p, q) if p != q else mpf(1)
        rest = 1 - q, q - p
    with mp.workdps(70 - int(mp.log10(gap))):
        first = q * mp.log(q / p) if q else 0
        return first - (rest[0] * mp.log1p(rest[1] / rest[0]) if rest[0] and p < 1 else 0)


def is_at_or_above_upper_root(p, q, budget):
    return p == 1 or (p >= q and kl(q, p) >= budget)


def is_at_or_below_lower_root(p, q, budget):
    return p == 0 or (p <= q and kl(q, p) >= budget)


def _bisect(q, budget, outside):
    inside = mpf(q)
    for _ in range(120):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if kl(q, middle) <= budget else (inside, middle)
    return inside


def kl_upper(q, budget):
    return _bisect(q, budget, mpf(1))


def kl_lower(q, budget):
    return _bisect(q, budget, mpf(0))


def normalised(weights):
    with mp.workdps(400):
        total = mp.fsum(map(mpf, weights))
        return [mpf(w) / total for w in weights]


def gibbs_loss(posterior, errors):
    return min(1, mp.fdot(normalised(posterior), map(mpf, errors)))


def kl_divergence(posterior, prior):
    pairs = zip(normalised(posterior), normalised(prior), strict=True)
    return max(0, mp.fsum(q * mp.log(q / p) if p else mp.inf for q, p in pairs if q))


def budget(divergence, n, delta):
    return (divergence + mp.log(2 * mp.sqrt(n) / mpf(delta))) / n


def xi(n):
    return 1 + mp.exp(n) * mp.gammainc(n, n) / mpf(n) ** (n - 1)


def binomial_cdf(k, n, p):
    """P(at most k in n), summed down from k until the terms vanish."""
    p = mpf(p)
    if p == 1:
        return mpf(k == n)
    term = mp.binomial(n, k) * p**k * (1 - p) ** (n - k)
    total = term
    while k and term > total * 1e-30:
        term *= k * (1 - p) / ((n - k + 1) * p)
        total += term
        k -= 1
    return total


def vote_bounds(losses, posterior, prior, delta):
    weights, n = normalised(posterior), len(losses)
    erring = [mp.fdot(weights, map(int, row)) for row in losses]
    r, t = min(1, mp.fsum(erring) / n), min(1, mp.fsum(w * w for w in erring) / n)
    d = max(0, 2 * mp.fsum(w * (1 - w) for w in erring) / n)
    divergence = kl_divergence(posterior, prior)
    big_r = min(mpf(0.5), kl_upper(r, budget(divergence, n, mpf(delta) / 2)))
    big_d = kl_lower(d, budget(2 * divergence, n, mpf(delta) / 2))
    return {
        "first_order": min(1, 2 * kl_upper(r, budget(divergence, n, delta))),
        "tandem": min(1, 4 * kl_upper(t, budget(2 * divergence, n, delta))),
        "c_bound": 1 - (1 - 2 * big_r) ** 2 / (1 - 2 * big_d),
    }
