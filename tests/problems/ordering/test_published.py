import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from paretune.core.errors import InputError
from paretune.problems.ordering import published

FILE = "OO_BCEL.txt"


@pytest.fixture
def served(published_systems, tmp_path, monkeypatch):
    """An empty folder that a server on loopback offers as the source, with an empty cache."""
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(published, "SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(published.platformdirs, "user_cache_path", lambda name: tmp_path / name)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PARETUNE_DATA")
        yield folder
        server.shutdown()


def test_a_file_is_downloaded_once(served, published_systems):
    shutil.copyfile(published_systems / FILE, served / FILE)
    first = published.fetch("bcel")
    (served / FILE).unlink()
    assert published.fetch("bcel") == first
    assert first.read_bytes() == (published_systems / FILE).read_bytes()


def test_a_download_with_other_content_is_not_kept(served, tmp_path):
    (served / FILE).write_text("DIMENSION 2")
    with pytest.raises(InputError, match="SHA-256 is wrong"):
        published.fetch("bcel")
    assert not list((tmp_path / "paretune").rglob("*.txt"))


def test_a_failed_download_names_the_file_and_the_way_round(served):
    with pytest.raises(InputError, match=f"{FILE}.*Set PARETUNE_DATA"):
        published.fetch("bcel")


def test_the_data_folder_comes_first_and_is_checked_too(served, published_systems, tmp_path, monkeypatch):
    monkeypatch.setenv("PARETUNE_DATA", str(tmp_path))
    shutil.copyfile(published_systems / FILE, FILE)
    assert published.fetch("bcel") == tmp_path / FILE
    (tmp_path / FILE).write_text("DIMENSION 2")
    with pytest.raises(InputError, match="differs from the published file"):
        published.fetch("bcel")


def test_an_unknown_name():
    with pytest.raises(InputError, match="Did you mean 'jboss'"):
        published.fetch("jbos")
