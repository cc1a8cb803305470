"""Writes scipy-expected.json, which statistics.test.ts holds moot's figures against.

Usage: pip install scipy statsmodels && python scipy-expected.py > scipy-expected.json
"""
import json

import numpy as np
import scipy
from scipy import stats
from statsmodels.stats.multitest import multipletests

rng = np.random.default_rng(7)


def case(name, scenarios, repeats, draw):
    first = [draw(int(rng.integers(1, repeats + 1)), True).tolist() for _ in range(scenarios)]
    second = [draw(int(rng.integers(1, repeats + 1)), False).tolist() for _ in range(scenarios)]
    a, b = (np.array([np.mean(values) for values in side]) for side in (first, second))
    paired = stats.ttest_rel(a, b)
    return {
        "name": name,
        "first": " ".join(",".join(map(str, values)) for values in first),
        "second": " ".join(",".join(map(str, values)) for values in second),
        "mean": (a - b).mean(),
        "interval": list(paired.confidence_interval()),
        "p": paired.pvalue,
        "effect_size": paired.statistic / np.sqrt(scenarios),
        "first_interval": list(stats.ttest_1samp(a, 0).confidence_interval()),
    }


def rated(lead):
    return lambda size, first: np.clip(np.round(rng.normal(5 + lead * first, 1.5, size)), 1, 10).astype(int)


def right(lead):
    return lambda size, first: rng.binomial(1, 0.5 + lead * first, size)


cases = [
    case("two scenarios", 2, 3, rated(2)),
    case("five scenarios", 5, 1, rated(-1)),
    case("fifteen with uneven repeats", 15, 4, rated(0.8)),
    case("a large lead", 30, 2, rated(3)),
    case("right or wrong", 40, 1, right(0.1)),
    case("many, right or wrong", 300, 2, right(-0.05)),
]
ps = [0.04, 0.001, 0.3, 0.012, 0.012, 0.9, 0.02]
holm = {"ps": ps, "corrected": multipletests(ps, method="holm")[1].tolist()}
print(json.dumps({"scipy": scipy.__version__, "cases": cases, "holm": holm}, indent=2))
