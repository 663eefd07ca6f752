"""Stores the text outputs of the systems' notebooks, which nbval compares: python -m tests.helpers.store_outputs"""

import os
import sys
import tempfile

import nbformat
from nbclient import NotebookClient

from tests.helpers.kit import ROOT

WIDGET = "application/vnd.jupyter.widget-view+json"


def store_outputs(path):
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False)
        client.execute(cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)})
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        # A widget means nothing without its kernel.
        if cell.cell_type == "code" and all(WIDGET in output.get("data", {}) for output in cell.outputs):
            cell.update(outputs=[], execution_count=None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["cinematic", "massive", "story"]:
        store_outputs(ROOT / "notebooks" / f"{name}.ipynb")
