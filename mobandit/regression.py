"""Gram matrices, spans and least squares, for a batch of runs."""

from typing import NamedTuple

import numpy as np

from mobandit.checks import BoolArray, FloatArray, IntArray

TOLERANCE = 1e-9  # a singular value counts as 0 if it is at most this share of the largest
ROUNDING = 1e-12  # a vector is in a Span if at most this share of its length sticks out
DWARFED = 2.0**-14  # a feature this much smaller than another gets a unit of its own


def outer(u: FloatArray, v: FloatArray) -> FloatArray:
    """Return u vᵀ for each run, or for a single one."""
    return u[:, None] * v if u.ndim == 1 else np.einsum("ri,rj->rij", u, v)


class Gram:
    """The matrix V = ridge·I + Σ x xᵀ of each run, as ``matrix``, (runs, d, d)."""

    def __init__(self, n_runs: int, n_features: int, ridge: float = 0.0) -> None:
        self.matrix = np.tile(ridge * np.eye(n_features), (n_runs, 1, 1))

    def update(self, x: FloatArray) -> None:
        """Add one pull, ``x`` of shape (runs, d)."""
        self.matrix += outer(x, x)

    def min_eigenvalue(self) -> FloatArray:
        """Return λ_min(V) for each run."""
        return np.maximum(np.linalg.eigvalsh(self.matrix)[:, 0], 0.0)


class Span:
    """The subspace that each run's vectors span, kept as the projector onto its complement.

    Beside a Unix time, an intercept of 1 would pass for rounding. So lengths and angles are
    measured in ``units``, which are 1 except for features that another one dwarfs.
    """

    def __init__(self, n_runs: int, n_features: int) -> None:
        self.complement = np.tile(np.eye(n_features), (n_runs, 1, 1))
        self.rank = np.zeros(n_runs, dtype=int)
        self.full = False
        self.basis = np.zeros(self.complement.shape)  # the vectors that made the span grow
        self.sizes = np.zeros((n_runs, n_features))  # each feature's largest so far
        self.units = np.ones((n_runs, n_features))

    def watch(self, vectors: FloatArray) -> None:
        """Adapt the units to the sizes of ``vectors``, (runs, n, d)."""
        sizes = np.abs(vectors[:1] if vectors.strides[0] == 0 else vectors).max(axis=1)
        if not (sizes > self.sizes).any():
            return
        self.sizes = np.maximum(self.sizes, sizes)
        largest = self.sizes.max(axis=1, keepdims=True)
        real = self.sizes > ROUNDING / 10 * np.minimum(largest, 1)  # unlike the 6e-17 of cos 90°
        dwarfed = real & (self.sizes < DWARFED * largest)
        units = np.divide(self.sizes, largest, out=np.ones_like(self.sizes), where=dwarfed)
        for run in np.flatnonzero((units != self.units).any(axis=1)):
            axes = np.linalg.qr((self.basis[run] / units[run]).T)[0][:, self.rank[run] :]
            self.complement[run] = axes @ axes.T
        self.units = units

    def outside(self, vectors: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the parts of ``vectors``, (runs, n, d), outside the span, and their reach.

        The reach is the part's squared length, and is exactly 0 for a vector in the span.
        """
        if self.units.min() < 1:
            vectors = vectors / self.units[:, None]
        part = vectors @ self.complement @ self.complement  # the second pass removes rounding
        reach = np.vecdot(part, part)
        return part, reach * (reach > ROUNDING**2 * np.vecdot(vectors, vectors))

    def add(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Add ``x``, (runs, d). Return each span's new direction u, and x·u.

        A vector's product with u is its length along that direction. Both are 0 for a span that
        did not grow.
        """
        self.watch(x[:, None])
        part, reach = self.outside(x[:, None])
        length = np.sqrt(reach[:, 0])
        direction = part[:, 0] / np.where(length > 0, length, np.inf)[:, None]
        if (grew := length > 0).any():
            self.basis[grew, self.rank[grew]] = x[grew]
            self.complement -= outer(direction, direction)
            self.rank += grew
            whole = self.rank == x.shape[1]
            self.complement[whole] = 0.0
            self.full = bool(whole.all())
        return direction / self.units, length

    def clear(self, runs: BoolArray) -> None:
        """Forget the vectors of the chosen runs."""
        self.complement[runs] = np.eye(self.complement.shape[1])
        self.rank[runs] = 0
        self.full = self.full and not runs.any()


class LeastSquares:
    """The estimates θ̂_m = V⁻¹ Σ x y_m of each run, with V = ridge·I + Σ x xᵀ.

    Plainly, that is ``np.linalg.solve(V, moments)`` after every pull. The same answer comes far
    sooner from one step for each pull (x, y), which needs no solving:

        gain = V⁻¹x / (1 + xᵀV⁻¹x),    θ̂_m ← θ̂_m − (x·θ̂_m − y_m) gain,    V⁻¹ ← V⁻¹ − gain xᵀV⁻¹.

    The last of these drifts on ill-conditioned arms, so we update a square root S instead, with
    V⁻¹ = S Sᵀ (Potter's form). With no ridge, V starts singular: the estimates are then the
    least-squares solutions that are shortest in the units of ``span``, and determined only on it.
    """

    def __init__(self, n_runs: int, n_features: int, n_objectives: int, ridge: float = 0.0) -> None:
        self.d = n_features
        # Sᵀ sits on top of the estimates, so that one rank-one update serves both.
        self.stack = np.zeros((n_runs, n_features + n_objectives, n_features))
        self.span = Span(n_runs, n_features)
        if ridge > 0:
            self.stack[:, :n_features] = np.eye(n_features) / np.sqrt(ridge)
            self.span.full = True

    @property
    def estimates(self) -> FloatArray:
        """The estimates, (runs, M, d)."""
        return self.stack[:, self.d :]

    @property
    def root(self) -> FloatArray:
        """S, with V⁻¹ = S Sᵀ, (runs, d, d)."""
        return self.stack[:, : self.d].mT

    def estimate(self, m: IntArray | int) -> FloatArray:
        """Return θ̂_m, (runs, d), for one objective or for each run's own."""
        runs = slice(None) if isinstance(m, int) else np.arange(len(m))
        return self.stack[runs, self.d + m]

    def predict(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the ratings x·θ̂_m, (runs, M), and the widths √(xᵀV⁻¹x), of ``x``, (runs, d)."""
        both = np.matvec(self.stack, x)
        f = both[:, : self.d]
        return both[:, self.d :], np.sqrt(np.vecdot(f, f))

    def update(self, x: FloatArray, y: FloatArray, rows: IntArray | int | None = None) -> None:
        """Add one pull: features ``x``, (runs, d), and rewards ``y``, (runs, M).

        Once every span is full, ``rows`` may pick out the runs of the pull, or a single run.
        """
        stack = self.stack if rows is None else self.stack[rows]
        step = np.matvec(stack, x).T  # the runs go last, so that a number for each run broadcasts
        f, errors = step[: self.d], step[self.d :]  # Sᵀx, and each x·θ̂_m
        errors -= y.T
        q = 1.0 + np.vecdot(f.T, f.T)  # 1 + xᵀV⁻¹x
        gain = np.vecmat(f.T, stack[..., : self.d, :]).T / q
        damping = 1.0 + q**-0.5  # S ← S − gain fᵀ / damping is the step of V⁻¹
        if self.span.full:
            f /= damping
        else:
            # If x has a part u outside the span, the gain is u/‖u‖². That fits this pull exactly
            # and changes no earlier rating. The −1 makes the gain the next column of S.
            direction, length = self.span.add(x)
            grew = length > 0
            gain[:, grew], damping[grew] = direction[grew].T / length[grew], 1.0
            f /= damping
            f[self.span.rank[grew] - 1, grew] = -1.0
        stack -= outer(step.T, gain.T)
        if isinstance(rows, np.ndarray):  # that made a copy
            self.stack[rows] = stack


class Scatter:
    """Each run's Σ z zᵀ, kept as ``matrix`` + ``count``·``mean`` ``mean``ᵀ (Welford's form).

    Summing the squares themselves would round away the differences between large numbers.
    """

    def __init__(self, n_runs: int, size: int) -> None:
        self.count, self.mean = 0, np.zeros((n_runs, size))
        self.matrix = np.zeros((n_runs, size, size))

    def update(self, z: FloatArray) -> None:
        """Add one vector, ``z`` of shape (runs, size)."""
        self.count += 1
        step = z - self.mean
        self.mean += step / self.count
        self.matrix += outer(step, step * (1 - 1 / self.count))


class RidgeFit(NamedTuple):
    """A ridge regression in each run, with P = diag(penalty) and A = V + P.

    Noise of size σ gives the estimate an error with covariance about σ²A⁻¹. The penalty gives it
    the error −A⁻¹Pθ, whose covariance is b²A⁻¹PA⁻¹ if each √p_j·θ_j is of size b.
    """

    estimate: FloatArray  # θ̂ = A⁻¹ Σ x y, (runs, d)
    root: FloatArray  # S with A⁻¹ = S Sᵀ, (runs, d, d)
    bias_root: FloatArray  # A⁻¹√P, (runs, d, d)
    settled: FloatArray  # the data's share in each coefficient, 1 − p_j·(A⁻¹)_jj, (runs, d)
    squared_error: FloatArray  # Σ (y − x·θ̂)², (runs,)
    squared_rewards: FloatArray  # Σ y², (runs,)


def ridge_fit(sums: Scatter, objective: int, penalty: FloatArray, origin: FloatArray) -> RidgeFit:
    """Fit one objective afresh, with a ``penalty`` for each feature, (runs, d).

    ``sums`` holds the vectors (x, y_1, …, y_M), and the fit is to those vectors less ``origin``.
    Plainly, the estimate is ``np.linalg.solve(A, moments)``. The Cholesky factor of the Gram
    matrix of (x, y_m) holds the whole fit, and its last entry is the penalised error.
    """
    d = penalty.shape[1]
    kept = np.append(np.arange(d), d + objective)
    mean = (sums.mean - origin)[:, kept]
    matrix = sums.matrix[:, kept[:, None], kept] + outer(sums.count * mean, mean)
    diagonal = np.einsum("rii->ri", matrix)  # a view
    diagonal *= 1 + 1e-12  # outweighs rounding, so that collinear features still factorise
    diagonal[:, :d] += penalty
    diagonal[diagonal == 0] = 1  # for a feature or reward that has only ever been 0
    factor = np.linalg.cholesky(matrix)
    root = np.linalg.inv(factor[:, :d, :d].mT)
    estimate = np.matvec(root, factor[:, d, :d])
    bias_root = root @ np.multiply(root.mT, np.sqrt(penalty)[:, None], order="C")
    squared_error = factor[:, d, d] ** 2 - np.vecdot(penalty, estimate**2)
    settled = 1 - np.sqrt(penalty) * np.einsum("rii->ri", bias_root)
    return RidgeFit(estimate, root, bias_root, settled, squared_error.clip(0), diagonal[:, d])
