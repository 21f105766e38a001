import importlib
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_all_that_the_docs_and_examples_import_is_public():
    packages = re.findall(r"^\| `(battleship_[\w.]+)` \|", (ROOT / "docs" / "sdk.md").read_text(), re.M)
    public = {package: importlib.import_module(package).__all__ for package in packages}
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.py")]
    imports = re.findall(r"from (battleship_[\w.]+) import ([\w, ]+)", "".join(map(Path.read_text, pages)))
    assert imports
    for package, names in imports:
        assert set(names.split(", ")) <= set(public.get(package, ())), f"from {package} import {names}"
