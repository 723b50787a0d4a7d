"""MOGLB-UCB (Lu et al., 2019) with the identity link, as the paper's experiments use it."""

from dataclasses import dataclass

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.pareto import undominated
from mobandit.policies.base import Learner, Policy, Setting, draw_from_front, pulled, rounded
from mobandit.policies.noise import NoiseEstimate
from mobandit.randomness import Draws
from mobandit.regression import Gram, LeastSquares


@dataclass(frozen=True, kw_only=True)
class MOGLBUCB(Policy):
    """Estimate by online Newton steps, and draw uniformly from the optimistic front.

    Given ``c`` or ``radius``, this is Algorithm 10.1, in Chapter 10, and the other of the two is 1.
    With Z = I + ½ Σ x xᵀ, arm x scores

    x·θ̂_m + √(c·log det Z · xᵀZ⁻¹x)  on objective m.

    After a pull, θ̂_m steps to θ̂_m + (y_m − x·θ̂_m) Z⁻¹x, and from there to the nearest point
    of the ball, in the norm of Z.

    The I, the ball and c all presume units. With no arguments it does without them, in a variant
    of our own. It first draws arms until they span the offer. Then, after n rewards, x scores

    x·θ̂_m + 2σ̂_m √(d·log(1 + n/d) · xᵀV⁻¹x),

    where θ̂_m is the least-squares estimate, V = Σ x xᵀ, and σ̂_m is the noise seen so far.

    Args:
        c: the width of the confidence sets. The paper tries 1 and 0.1.
        radius: D, a bound on every ‖θ_m‖. The estimates are kept inside this ball, so a
            radius that is too small biases them for good.

    >>> import mobandit as mb
    >>> agent = mb.Agent(mb.MOGLBUCB(c=1, radius=1), n_features=1, n_objectives=2)
    >>> agent.update([[1]], action=0, reward=[0.3, 3])
    >>> agent.estimates.round(2).tolist()
    [[0.2], [1.0]]
    """

    c: float | None = None
    radius: float | None = None
    name = "MOGLB-UCB"

    def __post_init__(self) -> None:
        if self.c is not None:
            checks.number("c", self.c)
        if self.radius is not None:
            checks.number("radius", self.radius, positive=True)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        if self.c is None and self.radius is None:
            return UnitFreeLearner(setting, draws)
        return MOGLBLearner(self, setting, draws)


class UnitFreeLearner(Learner):
    def __init__(self, setting: Setting, draws: Draws) -> None:
        self.d, self.draws, self.n_rewards = setting.n_features, draws, 0
        self.fit = LeastSquares(draws.n_runs, self.d, setting.n_objectives)
        self.noise = NoiseEstimate(draws.n_runs, 1, setting.n_objectives, self.d)

    def select(self, arms: FloatArray) -> IntArray:
        whitened = arms @ self.fit.root
        widths = np.sqrt(np.einsum("rkd,rkd->rk", whitened, whitened))
        radii = 2 * self.noise.sigma * np.sqrt(self.d * np.log1p(self.n_rewards / self.d))
        front = undominated(rounded(arms @ self.estimates.mT + widths[..., None] * radii[:, None]))
        if self.fit.span.full:
            return self.draws.index(front)
        self.fit.span.watch(arms)
        reach = self.fit.span.outside(arms)[1]
        return self.draws.index(np.where(reach.any(axis=1, keepdims=True), reach, front))

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        x, rank = pulled(arms, actions), self.fit.span.rank.copy()
        ratings, widths = self.fit.predict(x)
        self.fit.update(x, rewards)
        residuals = (rewards - ratings) / np.hypot(1, widths)[:, None]
        self.noise.add(0, rewards, residuals, first=self.fit.span.rank > rank)
        self.n_rewards += 1

    @property
    def estimates(self) -> FloatArray:
        return self.fit.estimates


class MOGLBLearner(Learner):
    def __init__(self, policy: MOGLBUCB, setting: Setting, draws: Draws) -> None:
        self.policy, self.draws = policy, draws
        self.gram = Gram(draws.n_runs, setting.n_features, ridge=1.0)
        self.estimates = np.zeros((draws.n_runs, setting.n_objectives, setting.n_features))
        self.factorize()

    def select(self, arms: FloatArray) -> IntArray:
        # With Z = axes·diag(eigenvalues)·axesᵀ, these are c·log det Z, and Z^(−½)x for each arm.
        c = 1.0 if self.policy.c is None else self.policy.c
        squared_radius = c * np.log(self.eigenvalues).sum(axis=1, keepdims=True)
        whitened = arms @ (self.axes / np.sqrt(self.eigenvalues)[:, None])
        bonus = np.sqrt(squared_radius * np.einsum("rkd,rkd->rk", whitened, whitened))
        return draw_from_front(rounded(arms @ self.estimates.mT + bonus[..., None]), self.draws)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        x = pulled(arms, actions)
        self.gram.update(x / np.sqrt(2))
        self.factorize()
        # Along the eigenvectors of Z, both the Newton step and the projection are diagonal.
        errors = np.matvec(self.estimates, x) - rewards
        direction = np.vecmat(x, self.axes) / self.eigenvalues
        stepped = self.estimates @ self.axes - errors[..., None] * direction[:, None]
        self.estimates = project(stepped, self.eigenvalues, self.policy.radius or 1) @ self.axes.mT

    def factorize(self) -> None:
        """Find the eigenvalues and eigenvectors of Z."""
        eigenvalues, self.axes = np.linalg.eigh(self.gram.matrix)
        self.eigenvalues = np.maximum(eigenvalues, 1.0)  # Z ⪰ I, whatever the rounding


def project(points: FloatArray, eigenvalues: FloatArray, radius: float) -> FloatArray:
    """Return the points of the ball nearest to ``points``, (runs, M, d), in the norm of diag(z).

    A point p outside moves to z·p/(z + ν), with ν > 0 chosen to land on the sphere. As
    1/‖z·p/(z + ν)‖ is concave in ν, Newton's method climbs to that root from ν = 0.
    """
    runs, rows = np.nonzero(np.vecdot(points, points) > radius**2)
    z = eigenvalues[runs]
    weighted = z * points[runs, rows]
    shift = np.zeros(len(z))
    for _ in range(100):  # a handful of steps is usual
        shifted = z + shift[:, None]
        moved = weighted / shifted
        squared = np.vecdot(moved, moved)
        excess = np.sqrt(squared) / radius - 1
        if not (excess > 1e-12).any():
            break
        shift += np.where(excess > 1e-12, excess * squared / np.vecdot(moved, moved / shifted), 0)
    points[runs, rows] = moved
    return points
