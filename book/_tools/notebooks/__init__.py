"""The reader's edition: plain notebooks in ``book/notebooks``, made from the MyST sources."""
