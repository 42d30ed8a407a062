"""A page as one file that needs nothing else."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

FOLDER = Path(__file__).parent


def render(name: str, run: dict[str, Any]) -> bytes:
    """`name` is "start", "live" or "replay", and names the module that starts the page."""
    # Browsers load no modules from files on disk, so an import map carries them in the page.
    modules = {
        file.name: "data:text/javascript;base64," + base64.b64encode(file.read_bytes()).decode()
        for file in FOLDER.glob("*.js")
    }
    templates = Environment(loader=FileSystemLoader(FOLDER), autoescape=True)
    template = templates.get_template("start.html" if name == "start" else "page.html")
    return template.render(name=name, run=run, modules=modules).encode(errors="replace")
