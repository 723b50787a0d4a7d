import subprocess
import sys

import pytest
from built import ROOT
from sphinx.errors import ConfigError

sys.path.append(str(ROOT / "book/_ext"))
from bookext.links import binder_repository  # noqa: E402


@pytest.mark.parametrize(
    ("variable", "remote", "expected"),
    [
        ("", None, None),
        ("", "/srv/git/book.git", None),
        ("", "https://notgithub.com/owner/book", None),
        ("", "git@github.com:owner/book.git", "gh/owner/book"),
        ("", "https://name:secret@github.com/owner/my.book", "gh/owner/my.book"),
        ("https://github.com/other/copy/", "git@github.com:owner/book.git", "gh/other/copy"),
        ("https://example.org/a/b", None, "git/https%3A%2F%2Fexample.org%2Fa%2Fb"),
    ],
)
def test_binder_gets_an_address_only_when_one_is_known(
    tmp_path, monkeypatch, variable, remote, expected
):
    monkeypatch.setenv("BOOK_REPO_URL", variable)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    if remote:
        subprocess.run(["git", "-C", tmp_path, "remote", "add", "origin", remote], check=True)
    assert binder_repository(tmp_path) == expected


def test_a_password_never_reaches_the_site(tmp_path, monkeypatch):
    monkeypatch.setenv("BOOK_REPO_URL", "https://name:secret@example.org/a/b")
    with pytest.raises(ConfigError, match="no password"):
        binder_repository(tmp_path)
