"""nbval's kernels inherit this environment: live widgets, and no progress bars."""

import os

os.environ["TQDM_DISABLE"] = "1"
os.environ.pop("MOBANDIT_STATIC", None)
