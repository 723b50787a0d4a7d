"""The results of several policies on the same runs."""

from collections.abc import Iterator, Mapping

from mobandit.intervals import Interval
from mobandit.reports import Reportable
from mobandit.results import Result


class Comparison(Mapping[str, Result], Reportable):
    """A read-only dict of results, by the names given to :func:`compare`."""

    def __init__(self, results: Mapping[str, Result]) -> None:
        self._by_name = dict(results)

    def difference(self, name: str, baseline: str) -> Interval:
        """Return one policy's final regret minus another's, paired run by run."""
        return self[name].interval(
            self[name].pareto_regret[:, -1] - self[baseline].pareto_regret[:, -1]
        )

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
