"""Estimates over seeds, with 95% bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import bootstrap

RESAMPLES = 4000
#: Takes the upper of the two middle values, so that the placeholder for a run that never reached a
#: milestone is not averaged with a real value.
median = partial(np.quantile, q=0.5, method="higher")


@dataclass(frozen=True)
class Estimate:
    """A statistic and its interval (None with one seed). Both are arrays if seeds gave curves."""

    value: Any
    interval: tuple[Any, Any] | None = None


def estimate(values: Sequence[Any], statistic: Callable[..., Any] = np.mean) -> Estimate:
    sample = np.array(values, float)
    if len(sample) < 2:
        return Estimate(statistic(sample, axis=0))
    resampled = bootstrap(
        (sample,), statistic, vectorized=True, n_resamples=RESAMPLES, method="percentile", rng=0
    )
    return Estimate(statistic(sample, axis=0), tuple(resampled.confidence_interval))
