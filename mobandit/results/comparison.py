"""The results of several policies on the same runs."""

from collections.abc import Iterator, Mapping

from mobandit.results.intervals import Interval
from mobandit.results.reports import Reportable
from mobandit.results.result import Result


class Comparison(Mapping[str, Result], Reportable):
    """A read-only dict of results, by the names given to :func:`compare`.

    You can also make one from a dict of results, if all come from the same runs.
    """

    def __init__(self, results: Mapping[str, Result]) -> None:
        self._by_name = dict(results)
        if not results or not all(isinstance(result, Result) for result in results.values()):
            raise TypeError(f"results must be a dict of results of simulate, but is {results!r}.")
        (baseline, first), *others = results.items()
        for name, result in others:
            if unlike := difference_in_runs(first, result):
                raise ValueError(
                    f"results {baseline!r} and {name!r} differ in their {unlike}, so their runs "
                    "cannot be paired. Simulate both alike, as compare does."
                )

    def difference(self, name: str, baseline: str) -> Interval:
        """Return one policy's final regret minus another's, paired run by run."""
        return self[name].interval(self[name].final_regret - self[baseline].final_regret)

    def __getitem__(self, name: str) -> Result:
        if name not in self._by_name:
            raise KeyError(f"no policy is named {name!r}; the names are {list(self)}.")
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return f"Comparison({list(self)})"

    def _results(self) -> Mapping[str, Result]:
        return self._by_name


def difference_in_runs(first: Result, second: Result) -> str:
    """Return what keeps two results from having met the same offers and luck, if anything."""
    for name in ("horizon", "repeats", "seed"):
        if getattr(first, name) != getattr(second, name):
            return f"{name} ({getattr(first, name)} and {getattr(second, name)})"
    if first._positions != second._positions:
        return "problems' number or positions"
    pairs = zip(first.problems, second.problems, strict=True)
    return "" if all(a is b or a.plays_like(b) for a, b in pairs) else "problems"
