"""Build the problem sets from their masters, and grade them with otter-grader."""
