"""A reader's own policy: a plain class for one run, with no base class and no batch axis."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting
from mobandit.randomness import Draws

PolicyClass = Callable[[Setting, "np.random.Generator"], Any]


def as_policy(policy: Policy | PolicyClass) -> Policy:
    """Return a built-in policy as it is, and a plain class wrapped to look like one."""
    if isinstance(policy, Policy):
        return policy
    bare = getattr(policy, "func", policy)  # the class inside a functools.partial
    if isinstance(bare, type) and issubclass(bare, Policy):
        name = bare.__name__
        raise TypeError(f"policy is the class {name}. Write {name}(), with any options inside.")
    if not callable(policy):
        raise TypeError(
            f"policy is a {type(policy).__name__} object. Pass a built-in such as MORRGreedy(), "
            "or your own class itself, without calling it: each run makes its own copy."
        )
    return OwnPolicy(policy)


@dataclass(frozen=True)
class OwnPolicy(Policy):
    """A plain class, or a ``functools.partial`` of one, as a policy."""

    make: PolicyClass

    def __post_init__(self) -> None:
        require_arguments(self.name, "__init__", self.make, "setting", "rng")

    @property
    def name(self) -> str:
        return getattr(getattr(self.make, "func", self.make), "__name__", "policy")

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        copies = [self.make(setting, rng) for rng in draws.generators]
        select, update = (getattr(copies[0], method, None) for method in ("select", "update"))
        require_arguments(self.name, "select", select, "arms")
        require_arguments(self.name, "update", update, "arms", "action", "reward")
        return Copies(self.name, copies)


class Copies(Learner):
    """One object of the reader's class for each run."""

    def __init__(self, name: str, copies: list[Any]) -> None:
        self.choice, self.copies = f"the action that {name}.select returned", copies

    def select(self, arms: FloatArray) -> IntArray:
        choices = [copy.select(offer) for copy, offer in zip(self.copies, arms, strict=True)]
        return np.array([checks.action(self.choice, choice, arms.shape[1]) for choice in choices])

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        for copy, *pull in zip(self.copies, arms, actions.tolist(), rewards.copy(), strict=True):
            copy.update(*pull)

    @property
    def estimates(self) -> FloatArray:
        return np.array([copy.estimates for copy in self.copies])


def require_arguments(owner: str, method: str, function: Any, *arguments: str) -> None:
    """Require ``function`` to accept the given positional arguments."""
    try:
        inspect.signature(function).bind(*arguments)
    except ValueError:
        if isinstance(function, partial):  # its options do not fit the class
            raise TypeError(
                f"{owner}.{method} takes {inspect.signature(function.func)}, which does not fit "
                f"the options {function.keywords or function.args}. Check their names."
            ) from None
        raise
    except TypeError:
        found = f"takes {inspect.signature(function)}" if callable(function) else "is missing"
        raise TypeError(
            f"{owner}.{method} {found}. Define it as def {method}(self, {', '.join(arguments)})."
        ) from None
