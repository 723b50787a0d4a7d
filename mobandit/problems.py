"""What a policy plays against."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.pareto import pareto_gaps

Sampler = Callable[["np.random.Generator", int], ArrayLike]


class Problem(ABC):
    """K arms with d features each, and M objectives observed with Gaussian noise."""

    def __init__(self, n_arms: int, n_features: int, n_objectives: int, noise: ArrayLike) -> None:
        self.n_arms, self.n_features, self.n_objectives = n_arms, n_features, n_objectives
        if np.ndim(noise) == 0:
            noise = [checks.number("noise", np.asarray(noise).item())] * n_objectives
        self.noise = checks.array("noise", noise, "objectives")
        checks.per_objective("noise", len(self.noise), n_objectives)
        checks.number("noise", float(self.noise.min()))
        self.arm_labels = [f"arm {i + 1}" for i in range(n_arms)]
        self.objective_labels = [f"objective_{m + 1}" for m in range(n_objectives)]
        self.origin, self.unit = np.zeros(n_objectives), np.ones(n_objectives)

    @abstractmethod
    def offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Return the arms, (n, K, d), and their true means, (n, K, M), for ``n`` rounds."""

    def to_units(self, rewards: FloatArray) -> FloatArray:
        """Return ``rewards``, (..., M), in the units that reports use: a table's own, if any."""
        return self.origin + self.unit * rewards

    def __repr__(self) -> str:
        sizes = f"d={self.n_features}, K={self.n_arms}, M={self.n_objectives}"
        return f"{type(self).__name__}({sizes})"


class FixedArms(Problem):
    """The same arms in every round.

    Args:
        arms: the feature vectors x_i as rows, (K, d).
        objectives: the parameters θ_m as rows, (M, d).
        noise: the noise's standard deviation σ, one number or one per objective.

    >>> FixedArms([[1, 0], [0, 1], [0.8, -0.6]], objectives=[[1, 0], [0, 2]]).means.tolist()
    [[1.0, 0.0], [0.0, 2.0], [0.8, -1.2]]
    """

    def __init__(self, arms: ArrayLike, objectives: ArrayLike, noise: ArrayLike = 0.1) -> None:
        self.arms = checks.array("arms", arms, "arms", "features")
        self.objectives = checks.array("objectives", objectives, "objectives", "features")
        if self.objectives.shape[1] == len(self.arms):
            checks.width("arms", self.arms, self.objectives.shape[1], "objectives")
        checks.width("objectives", self.objectives, self.arms.shape[1], "arms")
        super().__init__(len(self.arms), self.arms.shape[1], len(self.objectives), noise)

    @cached_property
    def means(self) -> FloatArray:
        """The true means μ_im = x_i·θ_m, (K, M)."""
        # Unlike a BLAS product, einsum rounds equal rows alike, so they tie exactly.
        means = np.einsum("kd,md->km", self.arms, self.objectives)
        means.flags.writeable = False
        return means

    @cached_property
    def gaps(self) -> FloatArray:
        """The Pareto gaps Δ_i, (K,)."""
        return pareto_gaps(self.means)

    def offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Return ``n`` views of the same arms and means."""
        return (
            np.broadcast_to(self.arms, (n, *self.arms.shape)),
            np.broadcast_to(self.means, (n, *self.means.shape)),
        )


class RandomContexts(Problem):
    """A fresh set of arms in every round.

    Args:
        sampler: ``sampler(rng, n)`` returns the arms of ``n`` rounds, (n, K, d), drawing only
            from ``rng``. To run in other processes it must be picklable.
        objectives: the parameters θ_m as rows, (M, d).
        noise: the noise's standard deviation σ, one number or one per objective.

    >>> RandomContexts(lambda rng, n: rng.uniform(-1, 1, (n, 7, 2)), objectives=[[1, 0]])
    RandomContexts(d=2, K=7, M=1)
    """

    def __init__(self, sampler: Sampler, objectives: ArrayLike, noise: ArrayLike = 0.1) -> None:
        if not callable(sampler):
            raise TypeError(
                f"sampler must be a function sampler(rng, n), but is a {type(sampler).__name__}. "
                "For arms that never change, use FixedArms."
            )
        self.sampler = sampler
        self.objectives = checks.array("objectives", objectives, "objectives", "features")
        trial = self._sample(np.random.default_rng(0), 3).copy()
        if not np.array_equal(trial, self._sample(np.random.default_rng(0), 3)):
            raise ValueError(
                "sampler gave different arms for the same seed, so runs could not be repeated. "
                "Draw only from the rng that it is given."
            )
        checks.width("objectives", self.objectives, trial.shape[2], "sampler(rng, n)")
        super().__init__(trial.shape[1], trial.shape[2], len(self.objectives), noise)

    def offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Draw the arms of ``n`` rounds, and return them with their means."""
        arms = self._sample(rng, n)
        if arms.shape[1:] != (self.n_arms, self.n_features):
            raise ValueError(
                f"sampler(rng, {n}) has shape {arms.shape}, but it first gave {self.n_arms} arms "
                f"with {self.n_features} features. Keep both the same in every round."
            )
        return arms, (self.objectives @ arms.mT).mT  # stored arm-last, which is faster to score

    def _sample(self, rng: "np.random.Generator", n: int) -> FloatArray:
        drawn = self.sampler(rng, n)
        arms = checks.array("sampler(rng, n)", drawn, "n", "arms", "features", copy=False)
        if len(arms) != n:
            raise ValueError(
                f"sampler(rng, {n}) has shape {arms.shape}. It must return one set of arms for "
                "each of the n rounds: (n, arms, features)."
            )
        return arms


class FiniteContexts(Problem):
    """One objective, a parameter for each arm, and a context drawn from a list in every round.

    Arm a earns θ(a)·x(a, c) in context c, and Pareto regret is ordinary regret. The contexts are
    equally likely, so list one twice to double its chance.

    Args:
        contexts: the features x(a, c), (n, K, d), or (n, d) if all arms share them.
        parameters: θ(a) for each arm, as rows, (K, d).
        noise: the noise's standard deviation σ.

    >>> FiniteContexts([[1, 0], [0.6, 0.8]], parameters=[[1, 0], [0, 1]]).means.tolist()
    [[1.0, 0.0], [0.6, 0.8]]
    """

    def __init__(self, contexts: ArrayLike, parameters: ArrayLike, noise: ArrayLike = 0.1) -> None:
        self.parameters = checks.array("parameters", parameters, "arms", "features")
        shared = np.array(contexts, dtype=object).ndim < 3
        axes = ["contexts", "features"] if shared else ["contexts", "arms", "features"]
        contexts = checks.array("contexts", contexts, *axes)
        k, d = self.parameters.shape
        checks.width("contexts", contexts, d, "parameters")
        if not shared and contexts.shape[1] != k:
            raise ValueError(
                f"contexts has shape {contexts.shape}, but parameters has {k} arms. "
                "Its axes must be (contexts, arms, features)."
            )
        super().__init__(k, d, 1, noise)
        self.contexts = np.broadcast_to(
            contexts.reshape(len(contexts), -1, d), (len(contexts), k, d)
        )
        self.means: FloatArray = np.einsum("nkd,kd->nk", self.contexts, self.parameters)

    def offer(self, rng: "np.random.Generator", n: int) -> tuple[FloatArray, FloatArray]:
        """Draw the contexts of ``n`` rounds, and return their arms and means."""
        drawn = rng.integers(len(self.contexts), size=n)
        return self.contexts[drawn], self.means[drawn, :, None]
