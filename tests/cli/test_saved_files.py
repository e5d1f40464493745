"""The files that commands write: whole or as they were, and still what the user made them."""

import os
import resource
import stat

import pytest

from kgstore.runtime.saving import replacement, save_text

from conftest import EXAMPLES, cli, spawn


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    "command", [("export", "-o"), ("explain", "soup", "--html")], ids=["export", "explain"]
)
def test_a_failed_write_keeps_the_old_file_and_a_link_stays_a_link(
    database, small, tmp_path, command
):
    cli("build", EXAMPLES / "social.jsonl", *small)
    command = (*command, link := tmp_path / "link", *(small if "explain" in command else ()))
    (real := tmp_path / "real").write_text("the old content")
    real.chmod(0o640)
    link.symlink_to(real.name)

    cramped = spawn(
        *command,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},  # or the limit cuts those files
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert "Traceback" not in cramped.communicate()[1] and cramped.returncode == 5
    assert real.read_text() == "the old content"

    cli(*command)
    assert link.is_symlink() and "soup" in real.read_text() and mode(real) == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / ("n" * 255)
    with replacement(path) as first, replacement(path) as second:
        first.write_text("first")
        second.write_text("second")
    assert path.read_text() == "first" and list(tmp_path.iterdir()) == [path]


def test_a_private_file_is_never_readable_by_others(tmp_path):
    (path := tmp_path / "dump").touch(0o644)
    with replacement(path, private=True) as partial:
        assert mode(partial) == 0o600
    assert mode(path) == 0o600


def test_a_link_to_a_missing_file_makes_it_and_errors_name_the_users_path(tmp_path):
    (link := tmp_path / "link").symlink_to("folder/new")
    with pytest.raises(FileNotFoundError) as caught:
        save_text(link, "text")
    assert caught.value.filename == str(link)
    (tmp_path / "folder").mkdir()
    save_text(link, "text")
    assert link.is_symlink() and (tmp_path / "folder/new").read_text() == "text"
