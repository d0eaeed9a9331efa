"""Execute a notebook, and turn what it shows into one HTML page or into Markdown."""

import os
import re
from base64 import b64encode
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image


def execute(path: str, results: Path, page: str) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    # With no folders to search, the kernel is this Python, whatever kernels the user has.
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    env = {**os.environ, "OCGP_RESULTS": str(results.resolve()), "OCGP_PAGE": page}
    return NotebookClient(notebook, km=manager).execute(env=env, cleanup_kc=True)


def to_html(notebook: nbformat.NotebookNode, template: str, results: Path) -> str:
    exporter = HTMLExporter(
        template_name="basic",
        template_file=Path(template).name,
        extra_template_paths=[str(Path(template).parent)],
        exclude_anchor_links=True,
    )

    # nbconvert's own `embed_images` closes every inline tag where it opens.
    def embed(match: re.Match[str]) -> str:
        data = b64encode((results / match[1]).read_bytes()).decode()
        return f' src="data:image/png;base64,{data}"'

    return re.sub(r' src="(figures/[\w/]+\.png)"', embed, exporter.from_notebook_node(notebook)[0])


def to_markdown(notebook: nbformat.NotebookNode) -> str:
    shown = (
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    )
    return "\n\n".join(data["text/markdown"] for data in shown if "text/markdown" in data) + "\n"


def publish(markdown: Path, folder: Path) -> None:
    """Copy a page for a git host: a README, and its figures in few colours to keep them small."""
    folder.mkdir(parents=True, exist_ok=True)
    figures = f"figures/{markdown.stem}/"
    text = markdown.read_text(encoding="utf-8").replace(f"]({figures}", "](")
    (folder / "README.md").write_text(text, encoding="utf-8")
    for path in (markdown.parent / figures).glob("*.png"):
        with Image.open(path) as image:
            image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
                folder / path.name, optimize=True
            )
