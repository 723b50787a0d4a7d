"""Where the built book is, and which pages it has."""

import os
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
SITE = ROOT / "_build/html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
NAMES = [TOC["root"], *(entry["file"] for part in TOC["parts"] for entry in part["chapters"])]
PAGES = [f"{name}.html" for name in NAMES]
CHAPTERS = [page for page in PAGES if page.startswith("book/chapters/")]
LECTURES = [page.replace(".html", "-lecture.html") for page in CHAPTERS]


def unavailable(reason):
    """Skip a test that this machine cannot run. CI must run them all, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
