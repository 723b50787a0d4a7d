"""Whose turn it is: the objective that a policy serves in each round."""

from bisect import bisect_right

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import IntArray
from mobandit.randomness import Draws


class RoundRobin:
    """The objectives in order, from the first, each for its number of turns."""

    def __init__(self, frequencies: ArrayLike | None, n_objectives: int) -> None:
        turns = np.ones(n_objectives, dtype=int) if frequencies is None else np.array(frequencies)
        checks.per_objective("frequencies", len(turns), n_objectives)
        self.last_turns: list[int] = np.cumsum(turns).tolist()
        self.taken = 0

    def next(self) -> int:
        """Return this round's objective, which is the same in every run."""
        target = bisect_right(self.last_turns, self.taken % self.last_turns[-1])
        self.taken += 1
        return target


class RandomTurns:
    """An independent draw of the objective in each round and run."""

    def __init__(self, weights: ArrayLike | None, n_objectives: int, draws: Draws) -> None:
        self.weights = np.ones(n_objectives) if weights is None else np.array(weights)
        checks.per_objective("weights", len(self.weights), n_objectives)
        self.draws = draws

    def next(self) -> IntArray:
        """Return this round's objective in each run."""
        return self.draws.index(self.weights)


Turns = RoundRobin | RandomTurns


def whole_frequencies(frequencies: ArrayLike) -> IntArray:
    """Return ``frequencies`` as whole numbers of turns, not all zero."""
    turns = checks.array("frequencies", frequencies, "objectives")
    if (turns < 0).any() or (turns % 1).any() or not 0 < turns.sum() < 2**53:
        raise ValueError(
            f"frequencies must be whole numbers of turns, 0 or more and not all 0, but found "
            f"{turns.tolist()}. For chances, use MOROGreedy(weights=...)."
        )
    return turns.astype(int)
