"""`pytest -m vectors` must not pass when there is nothing to check."""

import pytest

from tests.vectors import each_vector, vector_files


def test_every_file_but_notes_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("FOGLINE_VECTORS", str(tmp_path))
    (tmp_path / "lux/more").mkdir(parents=True)
    for name in ("a.npz", "more/b.NPZ", "stray.json", "README.md", ".DS_Store"):
        (tmp_path / "lux" / name).touch()
    assert [path.name for path in vector_files("lux")] == ["a.npz", "b.NPZ", "stray.json"]


@pytest.mark.parametrize(("game", "cause"), [("empty", "no recordings"), ("gone", "not a folder")])
def test_no_recordings_is_a_failure(game, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("FOGLINE_VECTORS", str(tmp_path))
    (tmp_path / "empty").mkdir()
    with pytest.raises(pytest.fail.Exception, match=cause):
        each_vector(game)(lambda path: None)()
