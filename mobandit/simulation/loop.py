"""The one loop: offer, select, reward, update. It plays all the runs of a batch at once."""

from collections.abc import Callable, Mapping

from mobandit.policies.base import Learner, pulled
from mobandit.simulation.log import Log
from mobandit.simulation.world import Batch, lucks, offers


def play(
    batch: Batch,
    players: Mapping[Log, Learner],
    horizon: int,
    seed: int,
    progress: Callable[[int], object],
) -> None:
    """Let each learner play ``horizon`` rounds, on the same offers and luck, and fill its log."""
    law, players = batch.problems[0].law, dict(players)
    offered, lucky = offers(batch, seed), lucks(batch, seed)
    for t in range(horizon):
        arms, means = next(offered)  # (runs, K, d) and (runs, K, M)
        luck = next(lucky)
        for log, learner in list(players.items()):
            try:
                actions = learner.select(arms)
                rewards = law.rewards(pulled(means, actions), luck)
                learner.update(arms, actions, rewards)
                log.write(learner, arms, means, actions, rewards)
            except Exception as error:
                log.fail(error, learner)
                del players[log]  # the others play on, unless no work would be lost
                if t == 0 or not players:
                    return
        progress(len(batch.runs))
