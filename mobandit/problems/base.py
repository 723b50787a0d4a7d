"""What every problem has."""

from abc import ABC, abstractmethod

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.problems.rewards import Independent, Law, Noise, OwnLaw, checked_noise


class Problem(ABC):
    """K arms with d features each, and M objectives."""

    def __init__(self, n_arms: int, n_features: int, n_objectives: int, noise: Noise) -> None:
        self.n_arms, self.n_features, self.n_objectives = n_arms, n_features, n_objectives
        self.noise = checked_noise(noise, n_objectives)
        self.arm_labels = [f"arm {i + 1}" for i in range(n_arms)]
        self.objective_labels = [f"objective_{m + 1}" for m in range(n_objectives)]
        self.origin = checks.read_only(np.zeros(n_objectives))
        self.unit = checks.read_only(np.ones(n_objectives))

    @abstractmethod
    def offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Return the arms, (n, K, d), and their true means, (n, K, M), for ``n`` rounds."""

    def checked_offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Return :meth:`offer`, which a subclass may have written, if it suits this problem."""
        name, (arms, means) = f"{type(self).__name__}.offer(rng, {n})", self.offer(rng, n)
        if self.has_own_offer:
            wanted = (n, self.n_arms, self.n_features), (n, self.n_arms, self.n_objectives)
            if (found := (np.shape(arms), np.shape(means))) != wanted:
                raise ValueError(f"{name} gave shapes {found}, but they must be {wanted}.")
            for part, values in [("arms", arms), ("means", means)]:
                checks.array(f"in {name}, {part}", values, "n", "K", "...", copy=False)
        if not callable(self.noise):  # a reader's law checks each of its own draws
            self.law.check(np.asarray(means))
        return arms, means

    @property
    def has_own_offer(self) -> bool:
        """Whether a reader wrote :meth:`offer`, which must then be checked."""
        return not self.offer.__module__.startswith("mobandit.")

    @property
    def fixed(self) -> bool:
        """Whether every round is known to have the same offer."""
        return False

    @property
    def law(self) -> Law:
        """The law that draws the rewards."""
        if callable(self.noise):
            return OwnLaw(self.noise)
        return self.noise if isinstance(self.noise, Law) else Independent(self.noise)

    def to_units(self, rewards: FloatArray) -> FloatArray:
        """Return ``rewards``, (..., M), in the units that reports use: a table's own, if any."""
        return self.origin + self.unit * rewards

    def plays_like(self, other: "Problem") -> bool:
        """Return whether one seed gives both problems the same offers and rewards, in a trial."""
        trials = []
        for problem in (self, other):
            rng, law = np.random.default_rng(0), problem.law
            arms, means = problem.checked_offer(rng, 1 if problem.fixed else 8)
            pulls = np.resize(means, (64, problem.n_objectives))
            trials.append([arms, means, law.rewards(pulls, law.luck(rng, pulls.shape))])
        return all(map(np.array_equal, *trials))

    def __repr__(self) -> str:
        sizes = f"d={self.n_features}, K={self.n_arms}, M={self.n_objectives}"
        return f"{type(self).__name__}({sizes})"
