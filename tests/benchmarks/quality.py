"""Round-robin UCB's regret, on other instances than those on which its constants were tuned."""

import numpy as np

import mobandit as mb

SEEDS = range(1000, 1200)  # the constants were tuned on seeds below 100
SIZES = [(5, 50, 5), (5, 100, 5), (10, 50, 10), (10, 100, 10)]


def instances(*size, n=200, **options):
    return [mb.paper_instance(*size, seed=seed, **options) for seed in SEEDS[:n]]


def with_intercept(problem, features, rewards):
    intercepts = rewards - features * problem.objectives.sum(axis=1)
    arms = np.column_stack([problem.arms + features, np.ones(problem.n_arms)])
    return mb.FixedArms(arms, np.column_stack([problem.objectives, intercepts]))


def settings():
    for size in [*SIZES, (10, 50, 2)]:
        yield f"fixed arms, {size}", instances(*size), 0.5
    for size in SIZES:
        yield f"random contexts, {size}", instances(*size, n=100, contexts="random"), 0.5
    for noise in (0.02, 0.5):
        yield f"noise {noise}, (5, 50, 5)", instances(5, 50, 5, noise=noise), 1
    for name in ("cars", "concrete", "buildings"):
        yield f"{name}, fitted means", [mb.table_instance(name, means="fitted")] * 100, 1
    for name, shifts in [("features + 20", (20, 0)), ("rewards + 10", (0, 10))]:
        yield f"intercept, {name}", [with_intercept(p, *shifts) for p in instances(5, 50, 5)], 1.5


def against_greedy():
    greedy = {threshold: mb.MORRGreedy(threshold=threshold) for threshold in (None, 1, 0.1, 0.01)}
    ours = {"ucb": mb.RoundRobinUCB(), "ts": mb.RoundRobinTS()}
    for name, problems, target in settings():
        table = mb.compare(problems, greedy | ours, horizon=1000, seed=1000)
        best = min((table[threshold] for threshold in greedy), key=lambda r: r.regret().mean)
        base, ucb = best.pareto_regret[:, -1], table["ucb"].pareto_regret[:, -1]
        ratio = ucb.mean() / base.mean()
        error = mb.interval(ucb - ratio * base).half_width / base.mean()  # the delta method
        yield {
            "setting": name,
            "best greedy": f"{base.mean():.2f}",
            "UCB ÷ greedy": f"{ratio:.2f} ± {error:.2f}",
            "aim": f"{target:g}",
            "fairness, UCB − greedy": f"{table['ucb'].fairness(0.05) - best.fairness(0.05):+.3f}",
            "TS ÷ greedy": f"{table['ts'].regret().mean / base.mean():.2f}",
        }


def five_arms(noise):
    """Chapter 13's family with 5 arms and 2 features."""
    arm_sets = [np.random.default_rng(seed).standard_normal((5, 2)) for seed in range(1000, 2000)]
    return [mb.FixedArms(x / np.hypot(*x.T)[:, None], np.eye(2), noise) for x in arm_sets]


def linear_problems(noise):
    for size in [(5, 50, 5), (10, 100, 10), (10, 50, 2)]:
        yield f"fixed arms, {size}", instances(*size, noise=noise)
    yield "five arms on a circle", five_arms(noise)
    for name in ("cars", "concrete", "buildings"):
        yield f"{name}, fitted means", [mb.table_instance(name, noise=noise, means="fitted")] * 200


def low_noise():
    """Each policy's turn loss at T = 1000 as a share of MORR-Greedy's, by problem and noise."""
    policies = {"greedy": mb.MORRGreedy(), "ucb": mb.RoundRobinUCB(), "ts": mb.RoundRobinTS()}
    rows = {}
    for noise in (0, 0.01, 0.1, 0.5):
        for name, problems in linear_problems(noise):
            table = mb.compare(problems, policies, horizon=1000, seed=1000)
            greedy, ucb, ts = (result.turn_losses.mean() for result in table.values())
            row = rows.setdefault(name, {"turn loss ÷ greedy's: UCB (TS)": name})
            row[f"noise {noise}"] = f"{ucb / greedy:.2f} ({ts / greedy:.2f})"
    yield from rows.values()


def traps():
    """Instances on which one unlucky reading can hide the best arm."""
    three = np.array([[1, 0], [0, 1], [0.8, -0.6]])
    angles = np.arange(16) * np.pi / 8
    polygon = np.column_stack([np.cos(angles), np.sin(angles)])
    yield "three arms, one objective", mb.FixedArms(three, [[1, 0]], 0.5)
    yield "three arms, noise 2", mb.FixedArms(three, [[1, 0]], 2)
    yield "three arms, θ2 = arm 3", mb.FixedArms(three, three[[0, 2]], 0.5)
    yield "16-gon, one objective", mb.FixedArms(polygon, [[1, 0]], 0.5)
    yield "two unrelated arms, means 1 and 0.8", mb.FixedArms(np.eye(2), [[1, 0.8]], 0.5)
    yield "ten unrelated arms, means 1 and 0.8", mb.FixedArms(np.eye(10), [[1] + [0.8] * 9], 0.5)
    crowd = [[1, 0.8], *[[0, 1]] * 4]  # four more objectives, none of which visits the first arm
    yield "two unrelated arms, five objectives", mb.FixedArms(np.eye(2), crowd, 0.5)
    # The best arm differs only along a direction that the ridge expects to matter little.
    twins = [[1, 1], [-1, -1], [0.5, 0.45], [0, 0]]
    yield "best arm hidden by near-equal features", mb.FixedArms(twins, [[15.4, -15]], 0.1)


def lock_in():
    policies = {"greedy": mb.MORRGreedy(), "UCB": mb.RoundRobinUCB(), "TS": mb.RoundRobinTS()}
    for name, problem in traps():
        row = {"locked of 400 runs at T = 20000": name}
        for label, result in mb.compare(problem, policies, 20_000, 400, seed=1000).items():
            row[label] = int(result.locked(0.05).any(axis=1).sum())
        yield row
