"""Gymnasium's discrete spaces, whose `sample` also takes the boolean masks that `action_masks()` gives."""

from typing import Any

import numpy as np
from gymnasium import spaces


class Discrete(spaces.Discrete):
    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(_as_int8(mask), probability)


class MultiDiscrete(spaces.MultiDiscrete):
    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else tuple(map(_as_int8, mask)), probability)


def _as_int8(mask: Any) -> Any:
    return mask.astype(np.int8) if isinstance(mask, np.ndarray) and mask.dtype == np.bool_ else mask
