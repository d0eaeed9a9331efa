import os
import stat

import pytest

from ocgp import load
from ocgp.atomic import replacing
from tests.conftest import ROOT


def test_save_writes_the_file_behind_a_link_and_keeps_its_mode(tmp_path):
    real, link = tmp_path / "march.json", tmp_path / "latest.json"
    link.symlink_to(real.name)
    model = load(ROOT / "tests/format_1/gp.json")
    model.save(link)  # The link leads nowhere yet.
    real.write_text("older")
    real.chmod(0o600)
    model.save(link)
    assert link.is_symlink() and load(real).programs_ == model.programs_
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert set(tmp_path.iterdir()) == {real, link}


def test_a_new_file_is_like_any_other_and_may_have_the_longest_name(tmp_path):
    (tmp_path / "plain").touch()
    with replacing(tmp_path / ("x" * 255)) as draft:
        draft.touch()
    assert (tmp_path / ("x" * 255)).stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_failure_keeps_the_older_file_and_names_it(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("older")
    with pytest.raises(OSError) as caught, replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device", str(draft))
    assert caught.value.filename == str(path)
    assert path.read_text() == "older" and list(tmp_path.iterdir()) == [path]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with replacing(pipe) as draft:
        draft.write_text("rows")
    assert os.read(reader, 9) == b"rows" and pipe.is_fifo()
    os.close(reader)


def test_a_write_protected_file_stays(tmp_path):
    (tmp_path / "m.json").touch(0o444)
    with pytest.raises(PermissionError, match="write-protected.*m.json"):
        load(ROOT / "tests/format_1/gp.json").save(tmp_path / "m.json")
    assert not (tmp_path / "m.json").read_text()
