"""The scripts outside the package, which mypy does not read and most of which are too long to run here."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted(path for folder in ("benchmarks", "experiments") for path in (ROOT / folder).rglob("*.py"))


def test_every_name_that_a_script_takes_from_the_package_exists():
    imports = {
        ast.unparse(node): script
        for script in SCRIPTS
        for node in ast.walk(ast.parse(script.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("klondike")
    }
    assert imports
    for statement, script in imports.items():
        exec(compile(statement, script, "exec"), {})
