"""The obvious NumPy program for each policy: one run at a time, one solve a round.

These share no logic with the package. The tests hold each batched policy to them step by step,
and the benchmark times them.
"""

from functools import cache

import numpy as np
from scipy.optimize import brentq

import mobandit as mb
from mobandit.randomness import CONTEXTS, NOISE, POLICY, stream


def front(scores):
    at_least = (scores[:, None] >= scores[None]).all(axis=2)
    return ~(at_least & ~at_least.T).any(axis=0)


@cache
def gap_table(problem):
    return (problem.means[None] - problem.means[:, None]).min(axis=2).max(axis=1)


def run(problem, make, horizon, seed=0, position=0, block=1):
    """Return the actions and the cumulative Pareto regret of one run."""
    contexts, noise = stream(seed, position, CONTEXTS), stream(seed, position, NOISE)
    setting = mb.Setting(problem.n_features, problem.n_objectives)
    policy = make(setting, stream(seed, position, POLICY))
    fixed = isinstance(problem, mb.FixedArms)
    if fixed:
        arms, means = problem.arms, problem.means
        gap_of = gap_table(problem)
    actions, gaps = [], []
    for t in range(horizon):
        if isinstance(problem, mb.FiniteContexts):
            if t % block == 0:
                drawn = contexts.integers(len(problem.contexts), size=block)
            arms = problem.contexts[drawn[t % block]]
            means = (arms * problem.parameters).sum(axis=1, keepdims=True)
        elif not fixed:
            if t % block == 0:
                drawn = problem.sampler(contexts, block)
            arms = drawn[t % block]
            means = arms @ problem.objectives.T
        action = policy.select(arms)
        reward = means[action] + problem.noise * noise.standard_normal(problem.n_objectives)
        policy.update(arms, action, reward)
        actions.append(action)
        gaps.append(gap_of[action] if fixed else (means - means[action]).min(axis=1).max())
    return np.array(actions), np.cumsum(gaps)


class Greedy:
    """Algorithms 1 and D.1, for arms that span the whole space."""

    def __init__(self, setting, rng, threshold=0, initial=None, frequencies=None, weights=None):
        d, m = setting.n_features, setting.n_objectives
        self.gram, self.moments = np.zeros((d, d)), np.zeros((d, m))
        self.order = np.repeat(np.arange(m), 1 if frequencies is None else frequencies)
        self.rng, self.threshold, self.initial, self.weights = rng, threshold, initial, weights
        self.t, self.started, self.cycle = 0, False, np.zeros((0, d))

    def select(self, arms):
        target = self.order[self.t % len(self.order)]
        if self.weights is not None:
            target = np.searchsorted(np.cumsum(self.weights), self.rng.random(), side="right")
        self.t += 1
        self.started = self.started or np.linalg.eigvalsh(self.gram)[0] > self.threshold + 1e-12
        if self.started:
            return np.argmax(arms @ np.linalg.solve(self.gram, self.moments[:, target]))
        if self.initial is not None:
            return np.argmax(arms @ self.initial[target])
        if len(self.cycle) == arms.shape[1]:
            self.cycle = self.cycle[:0]
        basis = np.linalg.qr(self.cycle.T)[0]
        action = np.argmax(np.linalg.norm(arms - arms @ basis @ basis.T, axis=1))
        self.cycle = np.vstack([self.cycle, arms[action]])
        return action

    def update(self, arms, action, reward):
        self.gram += np.outer(arms[action], arms[action])
        self.moments += np.outer(arms[action], reward)


class RoundRobinUCB:
    def __init__(self, setting, rng, optimism=1 / 2, ridge=0.7):
        d, m = setting.n_features, setting.n_objectives
        self.gram, self.moments, self.squares = np.zeros((d, d)), np.zeros((d, m)), np.zeros(m)
        self.rng, self.size, self.ridge, self.n = rng, optimism, ridge, 0
        self.ridges = np.full(m, float(ridge))

    def select(self, arms):
        if len(arms) == 1:
            return 0
        target, n, d = self.n % len(self.squares), max(self.n, 1), len(self.gram)
        penalty = self.ridges[target] / (1 + (self.n / (150 * d)) ** 2) * arms.var(axis=0)
        matrix = self.gram + np.diag(penalty)
        estimate = np.linalg.solve(matrix, self.moments[:, target])
        error = self.squares[target] - estimate @ self.moments[:, target] - penalty @ estimate**2
        s, settled = np.sqrt(error / n) or 1, np.diag(np.linalg.solve(matrix, self.gram))
        effect = arms.var(axis=0) @ estimate**2 / (settled[penalty > 0].sum() or 1)
        b = np.sqrt(min(self.ridges[target] * effect, self.squares[target] / n))
        wanted = np.clip(s**2 / (effect or 1e-300), self.ridge / 100, self.ridge * 100)
        self.ridges[target] = self.ridge ** (d / (self.n + d)) * wanted ** (self.n / (self.n + d))
        return np.argmax(
            arms @ estimate + self.size * self.bonus(arms, matrix, penalty, s, b, n / d)
        )

    def bonus(self, arms, matrix, penalty, s, b, share):
        solved = np.linalg.solve(matrix, arms.T).T
        w, u = np.sqrt((arms * solved).sum(axis=1)), np.sqrt(solved**2 @ penalty)
        return np.sqrt((s * w) ** 2 + (b * u) ** 2) * (share * w**2) ** 0.25

    def update(self, arms, action, reward):
        self.gram += np.outer(arms[action], arms[action])
        self.moments += np.outer(arms[action], reward)
        self.squares += reward**2
        self.n += 1


class RoundRobinTS(RoundRobinUCB):
    def __init__(self, setting, rng, spread=1.0):
        super().__init__(setting, rng, optimism=spread)

    def bonus(self, arms, matrix, penalty, s, b, share):
        first, second = self.rng.standard_normal((2, len(matrix)))
        noise = np.linalg.solve(np.linalg.cholesky(matrix).T, first)
        bias = np.linalg.solve(matrix, np.sqrt(penalty) * second)
        return arms @ (s * noise + b * share**0.25 * bias)


class Uniform:
    def __init__(self, setting, rng):
        self.rng = rng

    def select(self, arms):
        return int(self.rng.random() * len(arms))

    def update(self, arms, action, reward):
        pass


class ParetoUCB:
    def __init__(self, setting, rng, scale=1.0):
        self.m, self.rng, self.scale, self.n = setting.n_objectives, rng, scale, 0

    def select(self, arms):
        k = len(arms)
        if self.n == 0:
            self.counts, self.sums = np.zeros(k), np.zeros((k, self.m))
        if self.n < k:
            return self.n
        bonus = self.scale * np.sqrt(2 * np.log(self.n * (self.m * k) ** 0.25) / self.counts)
        candidates = np.flatnonzero(front(self.sums / self.counts[:, None] + bonus[:, None]))
        return candidates[int(self.rng.random() * len(candidates))]

    def update(self, arms, action, reward):
        self.n += 1
        self.counts[action] += 1
        self.sums[action] += reward


class ScalarizedUCB:
    def __init__(self, setting, rng, weights, kind="linear", scale=1.0):
        self.weights, self.rng, self.kind, self.scale, self.n = weights, rng, kind, scale, 0
        if kind == "chebyshev":
            self.margin = rng.uniform(0, 0.1, setting.n_objectives)

    def select(self, arms):
        (n_weights, m), k = self.weights.shape, len(arms)
        if self.n == 0:
            self.counts, self.sums = np.zeros((n_weights, k)), np.zeros((n_weights, k, m))
        if self.n < n_weights * k:
            self.current = self.n // k
            return self.n % k
        self.current = int(self.rng.random() * n_weights)
        w, counts = self.weights[self.current], self.counts[self.current]
        means = self.sums[self.current] / counts[:, None]
        if self.kind == "linear":
            values = means @ w
        else:
            values = (w * (means - (means[front(means)].min(axis=0) - self.margin))).min(axis=1)
        return np.argmax(values + self.scale * np.sqrt(2 * np.log(counts.sum()) / counts))

    def update(self, arms, action, reward):
        self.n += 1
        self.counts[self.current, action] += 1
        self.sums[self.current, action] += reward


class MOGLBUCB:
    def __init__(self, setting, rng, c=1.0, radius=1.0):
        self.z = np.eye(setting.n_features)
        self.estimates = np.zeros((setting.n_objectives, setting.n_features))
        self.rng, self.c, self.radius = rng, c, radius

    def select(self, arms):
        variances = (arms * np.linalg.solve(self.z, arms.T).T).sum(axis=1)
        bonus = np.sqrt(self.c * np.linalg.slogdet(self.z)[1] * variances)
        candidates = np.flatnonzero(front(arms @ self.estimates.T + bonus[:, None]))
        return candidates[int(self.rng.random() * len(candidates))]

    def update(self, arms, action, reward):
        x = arms[action]
        self.z += np.outer(x, x) / 2
        self.estimates -= np.outer(self.estimates @ x - reward, np.linalg.solve(self.z, x))
        for m in np.flatnonzero(np.linalg.norm(self.estimates, axis=1) > self.radius):
            self.estimates[m] = self.project(self.estimates[m])

    def project(self, point):
        def moved(nu):
            return np.linalg.solve(self.z + nu * np.eye(len(point)), self.z @ point)

        def excess(nu):
            return np.linalg.norm(moved(nu)) - self.radius

        top = np.trace(self.z) * np.linalg.norm(point) / self.radius
        return moved(brentq(excess, 0, top)) if excess(0) > 0 else point


class LinUCB:
    def __init__(self, setting, rng, alpha="schedule", ridge=1.0):
        self.d, self.alpha, self.ridge, self.t = setting.n_features, alpha, ridge, 0

    def select(self, arms):
        if self.t == 0:
            self.grams = np.array([self.ridge * np.eye(self.d) for _ in arms])
            self.moments = np.zeros(arms.shape)
        self.t += 1
        schedule = 1 + np.sqrt((2 + self.d) * np.log(1 + self.t * np.log(self.t) ** 2))
        alpha = schedule if self.alpha == "schedule" else self.alpha
        solved = np.linalg.solve(self.grams, arms[..., None])[..., 0]
        bonus = alpha * np.sqrt((solved * arms).sum(1))
        return np.argmax((solved * self.moments).sum(axis=1) + bonus)

    def update(self, arms, action, reward):
        self.grams[action] += np.outer(arms[action], arms[action])
        self.moments[action] += arms[action] * reward[0]


class LinUCBd:
    def __init__(self, setting, rng, alpha=1.0, ridge=1.0):
        self.dummies, self.alpha, self.seen = ridge**0.5 * np.eye(setting.n_features), alpha, {}

    def select(self, arms):
        bounds = []
        for arm, x in enumerate(arms):
            seen = self.seen.setdefault(arm, {})
            contexts = np.vstack([self.dummies, *seen])
            counts, sums = np.array([(1, 0)] * len(x) + list(seen.values())).T
            weights = counts * (contexts @ np.linalg.solve(counts * contexts.T @ contexts, x))
            width = np.sqrt(weights**2 @ (1 / counts))
            bounds.append(weights @ (sums / counts) + self.alpha * width)
        return np.argmax(bounds)

    def update(self, arms, action, reward):
        count, total = self.seen[action].get(tuple(arms[action]), (0, 0))
        self.seen[action][tuple(arms[action])] = (count + 1, total + reward[0])
