"""Opening JupyterLab on a GM's folder."""
