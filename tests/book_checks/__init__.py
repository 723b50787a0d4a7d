"""What the tests in ``tests/book`` use to read and run a chapter."""
