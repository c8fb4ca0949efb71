"""Archives as people make them, and as nobody should."""

import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from fogline_server.errors import BadInput
from fogline_server.runners.faults import Fault
from fogline_server.runners.programs.archives import MAX_FILES, copy_folder, unpack
from fogline_server.runners.programs.recipe import find_entry, recipe_for
from fogline_server.runners.programs.spec import Spec, bot_label, parse_spec
from tests.server.runners.support import actions_of, play, write

BOT = """
from fogline_client import Bot
class Mine(Bot):
    def act(self, turn):
        return int(open("data/pick").read())
"""
KAGGLE = """
import json
from helper import RIGHT
def unused(observation): ...
def agent(observation, configuration):
    print("anything")
    assert json.loads(observation.obs)["steps"] == observation["step"]
    assert configuration["env_cfg"]["map_width"] == configuration.env_cfg.map_height == 24
    assert configuration["__raw_path__"].endswith("main.py") and observation.player == "player_0"
    return {"action": RIGHT}
"""
SOME = dict.fromkeys(map(str, range(150)), "")
SPARSE = {"GNU.sparse.major": "1", "GNU.sparse.minor": "0"}


def make_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def make_tar(path, files, mode="w:gz", **fields):
    with tarfile.open(path, mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            for field, value in fields.items():
                setattr(member, field, value)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


@pytest.mark.parametrize(
    ("name", "make", "files"),
    [
        ("a.zip", make_zip, {"bot.py": BOT, "data/pick": "1"}),
        ("a.ZIP", make_zip, {"my bot\\": "", "my bot\\main.py": BOT, "my bot\\data\\pick": "1"}),
        (
            "a.zip",
            make_zip,
            {"v2/bot.py": BOT, "v2/data/pick": "1", "__MACOSX/v2/._bot.py": "", "README": ""},
        ),
        ("a.tar.gz", make_tar, {"./bot.py": BOT, "./._bot.py": "", "./data/pick": "1"}),
        ("a.tgz", make_tar, {"top/inner/bot.py": BOT, "top/inner/data/pick": "1"}),
        ("a.tar.gz", lambda *given: make_tar(*given, "w"), {"bot.py": BOT, "data/pick": "1"}),
    ],
)
async def test_an_archive_plays_in_its_own_folder(name, make, files, tmp_path):
    assert actions_of(await play(make(tmp_path / name, files))) == [1] * 3
    assert bot_label(str(tmp_path / name)) == "a"


def test_a_tar_that_ends_in_a_zipped_model_is_still_a_tar(tmp_path):
    model = make_zip(tmp_path / "model.npz", {"weights.npy": "1"})
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(model, model.name)
    unpack(tmp_path / "a.tar", tmp_path / "files", 2**20)
    assert [path.name for path in (tmp_path / "files").iterdir()] == ["model.npz"]


async def test_a_kaggle_submission_plays_unchanged(tmp_path):
    files = {"main.py": KAGGLE, "helper.py": "import numpy\nRIGHT = numpy.array([[2, 0, 0]] * 16)"}
    played = await play(make_tar(tmp_path / "submission.tar.gz", files), game="lux")
    assert played.match.result.reason == "played_out"
    assert actions_of(played)[-1][0] == [2, 0, 0]


@pytest.mark.parametrize(
    ("files", "is_kit", "expected"),
    [
        ({"main.py": "def f(a, b): ...\nif __name__ == '__main__': input()"}, False, "script"),
        ({"main.py": "def f(a, b): ...\nif __name__ == '__main__': test()"}, False, "kaggle"),
        ({"main.py": "def f(a, b): ...\nif __name__ == '__main__': run()"}, True, "script"),
        ({"main.py": "def f(a, b): child.stdin.write(a)"}, True, "kaggle"),
        ({"main.py": "from bot import agent", "bot.py": "def agent(a): ..."}, False, "kaggle"),
        ({"main.py": "from my.bots import Best", "my/bots.py": BOT}, False, "main"),
        ({"main.py": "train()", "bot.py": BOT}, False, "main"),
    ],
)
def test_a_kit_a_kaggle_function_and_a_bot_are_told_apart(files, is_kit, expected, tmp_path):
    for name, text in files.items():
        write(tmp_path / name, text)
    spec = Spec(tmp_path, is_kit=is_kit)
    command = " ".join(recipe_for(find_entry(tmp_path, spec), "FILE", spec).command)
    assert ("-u FILE" if expected == "script" else f"process.{expected} ") in command


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for typed in ("~/a.py", "~/a.py:Mine", "kit:~/a.py"):
        assert parse_spec(typed, tmp_path / "cup").path == tmp_path / "a.py"
    assert parse_spec("kit:~old.py", tmp_path).path == tmp_path / "~old.py"


def zip_with_link(path):
    link = zipfile.ZipInfo("bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return make_zip(path, {link: "/etc/passwd"})


def header_alone(path, kind, size):
    """Only a reader that refuses at the header gives the right cause."""
    member = tarfile.TarInfo("weights")
    member.type, member.size = kind, size
    path.write_bytes(gzip.compress(member.tobuf(tarfile.GNU_FORMAT)))
    return path


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda p: make_zip(p, {"ok": "", "../escaped": ""}), "outside its own folder"),
        (lambda p: make_zip(p, {"a\\..\\..\\escaped": ""}), "outside its own folder"),
        (lambda p: make_zip(p, {"C:\\escaped": ""}), "outside its own folder"),
        (lambda p: make_tar(p, {"a/../../escaped": ""}), "outside its own folder"),
        (lambda p: make_tar(p, {f"{p.parent}/escaped": ""}), "outside its own folder"),
        (zip_with_link, "has a link"),
        (lambda p: make_tar(p, {"a": ""}, type=tarfile.SYMTYPE, linkname=".."), "has a link"),
        (lambda p: make_tar(p, {"a": ""}, type=tarfile.LNKTYPE, linkname="b"), "has a link"),
        (lambda p: make_tar(p, {"a": ""}, type=tarfile.FIFOTYPE), "or a device"),
        (lambda p: make_zip(p, {"a": "0" * 2**20, "b": "0" * 2**20}), "more than 1 MB"),
        (lambda p: header_alone(p, tarfile.REGTYPE, 2**40), "more than 1 MB"),
        (lambda p: header_alone(p, tarfile.XHDTYPE, 2**32), "a header of more than"),
        (lambda p: make_zip(p, dict.fromkeys(map(str, range(MAX_FILES + 1)), "")), "20,000 files"),
        (lambda p: make_zip(p, {"a": "0"}, zipfile.ZIP_BZIP2), "Choose Deflate"),
        (lambda p: make_zip(p, {"a": "0"}, zipfile.ZIP_LZMA), "Choose Deflate"),
        (lambda p: make_zip(p, {"a/" * 101 + "b": ""}), "more than 100 deep"),
        (lambda p: make_tar(p, {"a/" * 101 + "b": ""}), "more than 100 deep"),
        (lambda p: make_zip(p, {f"{n:060000}": "" for n in range(150)}), "a list of files"),
        (lambda p: make_tar(p, SOME, pax_headers={"comment": "x" * 60_000}), "a list of files"),
        (lambda p: header_alone(p, tarfile.GNUTYPE_SPARSE, 0), "a sparse file"),
        (lambda p: make_tar(p, {"a": "9\n"}, pax_headers=SPARSE), "a sparse file"),
        (lambda p: make_zip(p, {"a": "", "a/b": ""}), "can be read"),
        (lambda p: write(p, "print('not an archive')"), "is no .zip or .tar.gz"),
    ],
)
def test_a_harmful_archive_is_refused_before_it_takes_any_room(make, cause, tmp_path):
    with pytest.raises(Fault, match=cause):
        unpack(make(tmp_path / "bot.zip"), tmp_path / "unpacked", 2**20)
    left = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "bot.zip"]
    assert not [path for path in left if path.stat().st_size or path.name == "escaped"]


@pytest.mark.parametrize("files", [{}, {"a/bot.py": BOT, "b/bot.py": BOT}, {"Bot.java": ""}])
async def test_an_archive_without_an_entry_says_what_it_lacks(files, tmp_path):
    with pytest.raises(BadInput, match=r"a\.zip has no bot.py, main.py or fogline.toml"):
        await play(make_zip(tmp_path / "a.zip", files))


def test_a_copied_folder_brings_nothing_from_elsewhere(tmp_path):
    secret, folder = write(tmp_path / "secrets/token", "x"), tmp_path / "bot"
    for name in ("bot.py", "tokens.csv", ".git/config"):
        write(folder / name, "")
    (folder / "link").symlink_to(secret.parent)
    copy_folder(folder, tmp_path / "copy", 2**20, leave_out=[folder / "tokens.csv"])
    copied = {path.name: path.is_symlink() for path in (tmp_path / "copy").iterdir()}
    assert copied == {"bot.py": False, "link": True}


def test_a_folder_that_a_build_has_nested_too_deeply_is_not_copied(tmp_path):
    write(tmp_path / "bot" / ("a/" * 101) / "b", "")
    with pytest.raises(Fault, match="more than 100 deep"):
        copy_folder(tmp_path / "bot", tmp_path / "copy", 2**20)
    assert not (tmp_path / "copy").exists()


def test_generated_code_that_is_too_deep_to_print_is_still_told_apart(tmp_path):
    total = "+".join("1" * 600)
    code = f"def f(a): ({total}).stdin\nif {total} and __name__ == '__main__': input()"
    command = recipe_for(write(tmp_path / "main.py", code), "FILE", Spec(tmp_path)).command
    assert command[1:] == ["-u", "FILE"]
