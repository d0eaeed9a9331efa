"""Execute a notebook, and turn what it shows into a page. The pages are written in notebooks/."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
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
        if parameters and "parameters" in cell.metadata.get("tags", []):
            cell.source = "\n".join(f"{key} = {pformat(v)}" for key, v in parameters.items())
    # With no folders to search, the kernel is this Python, whatever kernels the user has.
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    client = NotebookClient(notebook, km=manager, record_timing=False)
    return client.execute(cwd=str(folder), cleanup_kc=True)


def to_markdown(notebook: nbformat.NotebookNode, with_code: bool = False) -> str:
    """A notebook's prose, tables and figures. Cells tagged "aside" are for its readers alone."""

    def parts() -> Iterator[str]:
        code = []
        for cell in notebook.cells:
            if {"aside", "parameters"} & set(cell.metadata.get("tags", [])):
                continue
            if cell.cell_type == "markdown":
                yield cell.source
                continue
            code.append(cell.source)
            shown = [
                output.metadata.get("page") or output.data.get("text/markdown")
                for output in cell.outputs
                if "data" in output
            ]
            yield from filter(None, shown)
            if with_code and any(shown):  # With it go the cells before it that showed nothing.
                lines = escape("\n\n".join(code)).replace("\n", "&#10;")
                yield f"<details><summary>code</summary><pre>{lines}</pre></details>"
                code = []

    return "\n\n".join(part.strip() for part in parts()) + "\n"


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
