"""Run the chapters side by side, into a cache that lasts until the package changes."""

import hashlib
import os
import shutil
from pathlib import Path

from jupyter_cache import get_cache
from jupyter_cache.executors import load_executor
from sphinx.application import Sphinx
from sphinx.config import Config

import mobandit

MYST = {"type": "plugin", "name": "myst_nb_md"}


def fingerprint(root: Path) -> str:
    """Return a hash of the package and the lock file, on which every output depends."""
    package = Path(mobandit.__file__).parent
    files = [path for path in package.rglob("*.*") if "__pycache__" not in path.parts]
    contents = (path.read_bytes() for path in [*sorted(files), root / "requirements.lock"])
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def fill_cache(app: Sphinx, config: Config) -> None:
    # The kernels inherit these: draw every setting of a widget, and show no progress bar.
    os.environ.update(MOBANDIT_STATIC="1", TQDM_DISABLE="1", OMP_NUM_THREADS="1")
    folder = Path(app.outdir).parent / ".jupyter_cache" / fingerprint(Path(app.srcdir))
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
    config.nb_execution_cache_path = str(folder)

    cache = get_cache(folder)
    for record in cache.list_project_records():  # a chapter may have been renamed since
        cache.remove_nb_from_project(record.pk)
    for chapter in sorted(Path(app.srcdir).glob("book/chapters/*.md")):
        if chapter.relative_to(app.srcdir).as_posix() not in config.exclude_patterns:
            cache.add_nb_to_project(str(chapter), read_data=MYST)
    # A chapter that fails is not cached. Sphinx then runs it again, and reports the error.
    load_executor("local-parallel", cache).run_and_cache(timeout=config.nb_execution_timeout)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", fill_cache, priority=950)
