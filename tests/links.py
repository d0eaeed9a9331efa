"""The links of a page of the manual."""

import re

import nbformat

from ocgp.study.jobs.pages import anchor


def prose_of(page):
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, as_version=4).cells
        return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def headings(text):
    return [anchor(heading) for heading in re.findall(r"^#+ (.+)", text, re.M)]


def headings_and_ids(text):
    return headings(text) + re.findall(r'id="([^"]*)"', text)


def broken_links(page, places):
    """`places` finds, in a page's text, what a link may name after its #."""
    broken = []
    for path, place in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        if not target.exists():
            broken.append(path)
        elif place and place not in places(target.read_text("utf-8")):
            broken.append(f"{path}#{place}")
    return broken
