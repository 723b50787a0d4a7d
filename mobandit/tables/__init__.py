"""A user's table as a problem, and the tables that ship with the package."""

from mobandit.tables.problem import TableProblem, from_table

__all__ = ["TableProblem", "from_table"]
