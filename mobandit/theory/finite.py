"""Whether finitely many contexts are diverse in the sense of Wu, Yang and Shen (2020)."""

import itertools
import math
import textwrap
from dataclasses import dataclass

import numpy as np

from mobandit.checks import FloatArray, IntArray
from mobandit.problems import FiniteContexts
from mobandit.theory.conditions import span_basis
from mobandit.theory.initial import EXACT_LIMIT, improve, spread


@dataclass(frozen=True, repr=False)
class ContextDiagnosis:
    """What :func:`diagnose` finds for :class:`FiniteContexts`.

    Attributes:
        wins: for each arm, the number of contexts in which it is best.
        ranks: for each arm, the dimension that those contexts span.
        diversity: the least, over arms, of λ_min(ΦᵀΦ) for the arm's best basis Φ of such
            contexts. With over 100,000 bases to try it is a lower bound, from a local search.
        gap: Δ, the least lead of a best arm over the runner-up; infinite with one arm.
    """

    problem: FiniteContexts
    wins: IntArray
    ranks: IntArray
    diversity: float
    gap: float

    @property
    def diverse(self) -> bool:
        """Whether the contexts meet the assumptions of the constant-regret theorem."""
        return self.diversity > 0 and self.gap > 0

    def __repr__(self) -> str:
        n, k, d = self.problem.contexts.shape
        lines = [
            f"{k} arms, {d} features, {n} contexts. The least gap is {self.gap:.3g}.",
            f"Contexts in which each arm is best: {self.wins.tolist()}.",
            f"For {(self.ranks == d).sum()} of the {k} arms those contexts span the space.",
            self._verdict(),
        ]
        return "\n".join(textwrap.fill(line, 76, subsequent_indent="  ") for line in lines)

    def _verdict(self) -> str:
        if not self.diverse:
            return "Constant regret is not guaranteed: it needs a gap, and a span for every arm."
        found = f"The contexts are diverse, with λ_Φ = {self.diversity:.3g}"
        size = np.max(getattr(self.problem.law, "sizes", np.inf))  # a reader's law states none
        if size <= 1:
            return f"{found}: regret is bounded."
        ours = f"here it is {size:.3g}" if np.isfinite(size) else "that of your law is unknown"
        return f"{found}. But the theorem's bound needs noise of size at most 1, and {ours}."


def diagnose_contexts(problem: FiniteContexts) -> ContextDiagnosis:
    """Find where each arm is best, and how well those contexts span."""
    ordered = np.sort(problem.means, axis=1)
    gap = float((ordered[:, -1] - ordered[:, -2]).min()) if problem.n_arms > 1 else math.inf
    best = problem.means.argmax(axis=1)
    won = [problem.contexts[best == arm, arm] for arm in range(problem.n_arms)]
    ranks = np.array([len(span_basis(x)) if len(x) else 0 for x in won])
    diversity = min(map(best_basis, won)) if (ranks == problem.n_features).all() else 0.0
    gap = gap if gap > 1e-12 * np.abs(ordered).max() else 0.0  # a tie, but for rounding
    return ContextDiagnosis(problem, np.array([len(x) for x in won]), ranks, diversity, gap)


def best_basis(vectors: FloatArray) -> float:
    """Return the largest λ_min(ΦᵀΦ) over sets Φ of d of the ``vectors``, (n, d)."""
    n, d = vectors.shape
    if math.comb(n, d) <= EXACT_LIMIT:
        sets = np.array(list(itertools.combinations(range(n), d)))
    else:
        longest = int(np.linalg.norm(vectors, axis=1).argmax())
        sets = improve(vectors, d, np.arange(n), longest, d)[None]
    return float(spread(vectors, d, sets).max())
