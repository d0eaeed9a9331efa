"""The names in the manual exist."""

import re
from pkgutil import resolve_name

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "config/README.md", ROOT / "docs/tutorial.ipynb"]
PAGES += (ROOT / "docs").rglob("*.md")


def test_every_name_in_the_manual_imports():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    names = set(re.findall(r"(?<![\w/.-])ocgp(?:\.\w+)+", text))
    for module, listed in re.findall(r"from (ocgp[\w.]*) import ([\w, ]+)", text):
        names |= {f"{module}.{name.split()[0]}" for name in listed.split(",")}
    # The method's page leaves `ocgp.engine` out of its names.
    modules = "|".join(path.stem for path in (ROOT / "src/ocgp/engine").glob("*.py"))
    method = (ROOT / "docs/method.md").read_text("utf-8")
    names |= {f"ocgp.engine.{name}" for name in re.findall(rf"`((?:{modules})\.\w+)`", method)}
    assert {"ocgp.load", "ocgp.PooledGP", "ocgp.engine.membership.knee"} <= names
    for name in sorted(names):
        resolve_name(name)
