"""The book's policy for real data: optimism on a Gaussian process."""

from dataclasses import dataclass

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.pareto import undominated
from mobandit.policies.base import Learner, Policy, Setting, first_best
from mobandit.policies.gaussian_process import Posterior, fit
from mobandit.policies.measurements import Measurements, Scales
from mobandit.randomness import Draws

AIMS = ("turns", "front")
OPTIMISM, RESTLESSNESS = 4.0, 0.6  # tuned, on real tables: the two parts of the bonus
REFIT = 1.25  # the weights and lengths are refitted when the rewards have grown by this factor
STEPS = 10  # of each refit, which goes on from the last
DIRECTIONS = 128  # along which a hypervolume is measured
LOW_SHARE = 0.1  # the weight of the part of the front that lies below the median arm


@dataclass(frozen=True, kw_only=True)
class GPUCB(Policy):
    """Be optimistic about a Gaussian process, which learns how far to trust a linear model.

    This is the book's recommendation for real data, and Algorithm 14.1, in Chapter 14. It needs
    no tuning, no units and no noise level. On an objective's turn n, if k of its turns have gone
    to a new arm, an arm with the posterior mean μ and standard error e has the optimistic mean

    μ + e · (4/n^¼ + 0.6 · w·√n/(k + 1)),

    where w² = e²/(e² + σ²) and σ is the noise that it has learnt. The first term fades, because a
    discovery pays for longer if it is made early. The second grows while nothing new is tried,
    because a model fitted to a few dull arms is too sure of the rest. It models the means on a
    scale that it learns, which takes out much of their skew.

    Pulls whose rewards are still awaited lower e, so requests are spread out. An arm is known by
    its features, so menus may change. It can pull 2,000 distinct arms, and slows as they grow.

    Args:
        aim: ``"turns"`` takes the objectives in turn, and pulls the largest optimistic mean.
            ``"front"`` pulls the arm whose optimistic means add most hypervolume to the arms
            already pulled, and so seeks the compromises too. If that arm is not new, it pulls the
            least known arm of the optimistic front.

    >>> import mobandit as mb, numpy as np
    >>> x = np.linspace(0, 1, 41)[:, None]
    >>> hill = mb.FixedMeans(-((x - 0.3) ** 2), arms=x, noise=0)
    >>> int(mb.simulate(hill, mb.GPUCB(), 50).pulls.argmax())
    12
    """

    aim: str = "turns"
    name = "GP-UCB"
    ties_by_row = True

    def __post_init__(self) -> None:
        checks.choice("aim", self.aim, AIMS)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return GPLearner([GPRun(self.aim, setting, rng) for rng in draws.generators])

    def floats_per_arm(self, n_features: int) -> int:
        return 1000


class GPLearner(Learner):
    """Each run has measured its own arms, so the runs are played one by one."""

    def __init__(self, runs: list["GPRun"]) -> None:
        self.runs = runs

    def select(self, arms: FloatArray) -> IntArray:
        actions = [run.select(offer) for run, offer in zip(self.runs, arms, strict=True)]
        self.targets = self.runs[0].target
        return np.array(actions)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        for run, *pull in zip(self.runs, arms, actions.tolist(), rewards, strict=True):
            run.update(*pull)


class GPRun:
    def __init__(self, aim: str, setting: Setting, rng: "np.random.Generator") -> None:
        self.aim, self.rng = aim, rng
        self.data = Measurements(setting.n_features, setting.n_objectives)
        self.menu = self.data.arms
        self.round, self.next_fit = 0, 0.0
        self.n_new = [0] * (setting.n_objectives if aim == "turns" else 1)  # k, for each turn
        self.target: int | None = None
        self.logs: FloatArray | None = None
        self.posterior: Posterior | None = None  # kept while one step a reward can keep it right

    def select(self, arms: FloatArray) -> int:
        posterior = self.beliefs(arms)
        cycles, turn = divmod(self.round, len(self.n_new))
        n, k, variance = cycles + 1, self.n_new[turn], np.maximum(posterior.variance, 0)
        w = np.sqrt(variance / (variance + posterior.noise))
        upper = optimistic(posterior, OPTIMISM / n**0.25 + RESTLESSNESS * n**0.5 / (k + 1) * w)
        if self.aim == "turns":
            self.target, action = turn, int(first_best(upper[turn, None])[0])
        else:
            front = np.flatnonzero(undominated(upper.T))  # no other arm can add more
            action = int(front[front_scores(posterior, upper[:, front], self.rng).argmax()])
            if posterior.tried[action]:  # nothing new promises more, so play the front evenly
                doubt = (posterior.variance / posterior.noise).sum(axis=0)
                action = int(front[doubt[front].argmax()])
        self.data.ask(arms[action])
        self.n_new[turn] += not posterior.tried[action]
        self.round += 1
        return action

    def update(self, arms: FloatArray, action: int, rewards: FloatArray) -> None:
        row = self.data.row(arms[action])
        before = self.data.averages[:, row].copy()
        self.data.add(arms[action], rewards)
        if self.posterior and not self.posterior.full and np.array_equal(self.menu, arms):
            self.posterior.observe(
                action, before, self.data.averages[:, row], self.data.counts[:, row]
            )
        else:
            self.posterior = None

    def beliefs(self, arms: FloatArray) -> Posterior:
        if not np.array_equal(self.menu, arms):
            self.menu, self.posterior = arms, None
            self.scales = Scales(np.vstack([arms, self.data.arms]))
        if (n_rewards := self.data.counts[0].sum()) >= self.next_fit or self.logs is None:
            self.logs, self.posterior = fit(self.data, self.scales, self.logs, STEPS), None
            self.next_fit = max(n_rewards * REFIT, n_rewards + 1)
        if self.data.awaited.any():
            self.posterior = None
            return Posterior(self.data, self.scales, self.logs, arms)
        self.posterior = self.posterior or Posterior(self.data, self.scales, self.logs, arms)
        return self.posterior


def optimistic(posterior: Posterior, n_errors: FloatArray | float) -> FloatArray:
    """Return the means plus ``n_errors`` standard errors. With no scale yet, the widest leads."""
    bonus = n_errors * np.sqrt(np.maximum(posterior.variance, 0))
    return np.where(posterior.scale > 0, posterior.mean + np.sqrt(posterior.scale) * bonus, bonus)


def front_scores(posterior: Posterior, upper: FloatArray, rng: "np.random.Generator") -> FloatArray:
    """Return how much hypervolume each arm's ``upper`` means would add to the arms tried, (K,).

    Above a reference point, a set dominates out to a distance max_i min_m y_im/λ_m in the
    direction λ, and its hypervolume is in proportion to the mean of that distance to the power M.
    The reference is the median arm. A lower one counts for a little, so that no end is left out.
    """
    if not (learnt := posterior.scale[:, 0] > 0).any():
        return upper.sum(axis=0)
    upper, mean, tried = upper[learnt], posterior.mean[learnt], posterior.tried_means[learnt]
    directions = np.abs(rng.standard_normal((len(mean), 1, DIRECTIONS)))
    directions /= np.linalg.norm(directions, axis=0)
    gains, top = np.zeros(upper.shape[1]), upper.max(axis=1, keepdims=True)
    for quantile, weight in [(0.5, 1), (0, LOW_SHARE)]:
        reference = np.quantile(mean, quantile, axis=1, keepdims=True)
        units = directions * np.where(top > reference, top - reference, 1)[..., None]
        reach, reached = (((y - reference)[..., None] / units).min(axis=0) for y in (upper, tried))
        known = reached.max(axis=0, initial=0)
        hoped = (np.maximum(reach, known) / (reach.max(initial=0) or 1)) ** len(mean)
        added = hoped - (known / (reach.max(initial=0) or 1)) ** len(mean)
        gains += weight * added.sum(axis=1) / (hoped.max(axis=0).sum() or 1)
    # If no arm adds anything, take the best in one direction, which visits the whole front.
    return gains if gains.max() > 1e-9 else reach[:, 0]
