"""Execute a notebook, and turn what it shows into a page. The pages are written in notebooks/."""

import re
import shutil
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from pprint import pformat
from typing import Any

import mistune
import nbformat
from jinja2 import Environment, FileSystemLoader
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient


def execute(path: str | Path, folder: Path, **parameters: object) -> nbformat.NotebookNode:
    """Run a notebook in a folder. The parameters replace its cell tagged "parameters"."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = "\n".join(f"{key} = {pformat(v)}" for key, v in parameters.items())
    # With no folders to search, the kernel is this Python, whatever kernels the user has.
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    client = NotebookClient(notebook, km=manager, record_timing=False)
    return client.execute(cwd=str(folder), cleanup_kc=True)


def keep(source: str, copy: str, page: str, inputs: Iterable[str]) -> nbformat.NotebookNode:
    """Execute a page's notebook among its results, and leave a copy there that runs again."""
    folder, files = Path(copy).absolute().parent, (Path(path).absolute() for path in inputs)
    notebook = execute(
        source,
        folder,
        NOTEBOOKS=str(Path(source).absolute().parent),
        RESULTS=".",
        PAGE=page,
        INPUTS=[f.relative_to(folder).as_posix() for f in files if f.is_relative_to(folder)],
    )
    nbformat.write(notebook, copy)
    return notebook


def to_markdown(notebook: nbformat.NotebookNode) -> str:
    """The outputs that the notebook marks as parts of its page."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    parts = (output.get("metadata", {}).get("page") for output in outputs)
    return "\n\n".join(filter(None, parts)) + "\n"


def anchor(heading: str) -> str:
    """As a git host makes it, so that one link serves the HTML and the Markdown."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Renderer(mistune.HTMLRenderer):
    """HTML that needs no other file: pictures are embedded. It notes the headings."""

    def __init__(self, folder: Path) -> None:
        super().__init__(escape=False)
        self.folder = folder
        self.headings: list[tuple[int, str, str]] = []

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        self.headings.append((level, text, anchor(text)))
        return f'<h{level} id="{anchor(text)}">{text}</h{level}>\n'

    def image(self, text: str, url: str, title: str | None = None) -> str:
        def embedded(path: Path) -> str:
            return f"data:image/png;base64,{b64encode(path.read_bytes()).decode()}"

        wide = self.folder / url
        narrow = wide.parent / "narrow" / wide.name
        return (
            f'<picture><source media="screen and (max-width: 40rem)" srcset="{embedded(narrow)}">'
            f'<img alt="{text}" src="{embedded(wide)}"></picture>'
        )


def to_html(markdown: str, template: Path, folder: Path) -> str:
    renderer = Renderer(folder)
    body = mistune.create_markdown(renderer=renderer, plugins=["table"])(markdown)
    frame = Environment(loader=FileSystemLoader(template.parent)).get_template(template.name)
    return frame.render(body=body, headings=renderer.headings)


def publish(markdown: Path, folder: Path) -> None:
    """Copy a page for a git host: a README with its pictures, beside the pages that it links to."""

    def copied(picture: re.Match[str]) -> str:
        path = markdown.parent / picture[1]
        shutil.copyfile(path, folder / path.name)
        return f"]({path.name})"

    folder.mkdir(parents=True, exist_ok=True)
    text = re.sub(r"\]\((figures/[\w/]+\.png)\)", copied, markdown.read_text(encoding="utf-8"))
    text = re.sub(r"\]\((\w+)\.html", r"](../\1/README.md", text)
    (folder / "README.md").write_text(text, encoding="utf-8")
