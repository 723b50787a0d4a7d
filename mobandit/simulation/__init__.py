"""Playing policies on problems. Start reading at ``jobs.py``, and then ``loop.py``."""
