"""The quantities that the theorems speak of, computed for a given problem."""
