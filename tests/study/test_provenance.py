"""What tells a run that its results are out of date, or that a folder is not its own."""

import shutil
import subprocess

import pytest

from ocgp.compiling import jit
from ocgp.errors import InputError
from ocgp.study.jobs.folders import check_ours
from ocgp.study.jobs.provenance import commit, digest, version_of, versions_of_modules
from ocgp.study.jobs.stamp import begin_run, leave_mark, stamp_of
from tests.conftest import ROOT


@pytest.mark.parametrize("of", [digest.__wrapped__, jit.digest.__wrapped__])
def test_a_digest_sees_into_subfolders(tmp_path, of):
    (tmp_path / "deep").mkdir()
    digests = set()
    for text in ("a = 1", "a = 2"):
        (tmp_path / "deep/kernel.py").write_text(text)
        digests.add(of(tmp_path))
    assert len(digests) == 2


def test_a_digest_sees_a_renamed_part_but_no_cache(tmp_path):
    for name in ("site=west/part.parquet", "__pycache__/a.pyc"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("rows")
    before = digest.__wrapped__(tmp_path)
    shutil.rmtree(tmp_path / "__pycache__")
    assert digest.__wrapped__(tmp_path) == before
    (tmp_path / "site=west").rename(tmp_path / "site=north")
    assert digest.__wrapped__(tmp_path) != before


def test_a_digest_follows_a_link_to_a_folder(tmp_path):
    for name in ("table", "west"):
        (tmp_path / name).mkdir()
    (tmp_path / "table/site=west").symlink_to(tmp_path / "west")
    before = digest.__wrapped__(tmp_path / "table")
    (tmp_path / "west/part.parquet").write_text("rows")
    assert digest.__wrapped__(tmp_path / "table") != before


def test_an_optional_package_may_be_missing():
    assert version_of("absent") == "absent==" and version_of("pytest")[8:] == pytest.__version__


def test_an_installed_baseline_goes_by_its_version():
    [found] = versions_of_modules(["sklearn.svm.OneClassSVM", "absent.Thing"])
    assert found == version_of("scikit-learn")


def test_a_script_takes_its_settings_from_params():
    """Snakemake does not see what a script reads from the whole config."""
    scripts = list((ROOT / "workflow/scripts").rglob("*.py"))
    assert scripts and [path for path in scripts if "snakemake.config" in path.read_text()] == []


def test_the_commit_is_that_of_the_clone_itself_and_says_if_it_was_edited(tmp_path):
    def git(*args):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *args]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    (tmp_path / "docs").mkdir()
    for name in ("code.py", "docs/page.md"):
        (tmp_path / name).write_text("a")
    git("init"), git("add", "."), git("commit", "--no-gpg-sign", "-m", "first")
    (tmp_path / "docs/page.md").write_text("b")
    assert commit(tmp_path) == git("rev-parse", "HEAD")[:12]
    assert commit(tmp_path / "docs").startswith("ocgp ")
    (tmp_path / "code.py").write_text("b")
    assert commit(tmp_path).endswith(" with uncommitted changes")


def run(results, notes):
    """Return the stamp of a run with one job."""
    found = dry_run(results, notes)
    results.mkdir(exist_ok=True)
    leave_mark(stamp_of(results, notes))
    return found


def dry_run(results, notes):
    begin_run(results, stamp_of(results, notes))
    return stamp_of(results, notes).read_text()


def test_the_stamp_lasts_from_run_to_run_but_not_without_its_notes(tmp_path):
    first, second, third = (run(tmp_path / "results", tmp_path / n) for n in ("a", "a", "b"))
    assert first == second != third


def test_a_copy_that_is_put_back_over_a_later_run_is_not_trusted(tmp_path):
    results, notes = tmp_path / "results", tmp_path / "notes"
    first = run(results, notes)
    shutil.copytree(results, tmp_path / "kept")
    run(results, notes)
    subprocess.run("cp -a kept/* results/", shell=True, cwd=tmp_path, check=True)
    assert run(results, notes) != first


def test_a_dry_run_from_another_folder_leaves_the_results_trusted(tmp_path):
    first = run(tmp_path / "results", tmp_path / "notes")
    assert dry_run(tmp_path / "results", tmp_path / "other") != first
    assert run(tmp_path / "results", tmp_path / "notes") == first


@pytest.mark.parametrize("name", ["config.yaml", "report.html", "tables", "pump"])
def test_a_users_own_results_are_not_written_over(tmp_path, name):
    (tmp_path / "notes.txt").touch()
    (tmp_path / "logs/liver").mkdir(parents=True)
    check_ours(tmp_path, ["pump"])
    (tmp_path / name).touch()
    with pytest.raises(InputError, match=f"write over .*{name}"):
        check_ours(tmp_path, ["pump"])
    run(tmp_path, tmp_path / ".notes")
    check_ours(tmp_path, ["pump"])
