"""What a run notes about its software, its commit and its times."""

import subprocess

from ocgp.study.jobs.job import DONE
from ocgp.study.jobs.record import timings
from ocgp.study.jobs.software import commit, software_behind


def test_timings_add_up_the_finished_jobs_of_the_study(tmp_path):
    for name, text in {
        "a/1.log": DONE % ("fit", 2, 3),
        "b/1.log": DONE % ("fit", 4, 5),
        "b/2.log": "ERROR",
        "multiverse/1.log": DONE % ("replica", 9, 9),
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert timings(tmp_path).values.tolist() == [["fit", 2, 6, 8]]


def test_a_fit_depends_on_its_own_software_and_not_on_the_plots():
    used = software_behind(["numba.extending", "pandas", "os", "ocgp.gp"]).keys()
    assert {"python", "numba", "llvmlite", "numpy", "pyarrow"} <= used
    assert not {"matplotlib", "pytest", "ocgp"} & used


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
