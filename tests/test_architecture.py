"""Imports run one way, so that each folder can be understood from those before it."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "failchain_cli"
MAY_IMPORT = {
    "core": "",
    "read": "core",
    "chains": "core",
    "rulebook": "core chains",
    "diagnose": "core read chains rulebook",  # `read` only for the rules' examples, which are native records
    "store": "core chains rulebook",
    "pipeline": "core read chains rulebook diagnose store",
    "reports": "core read chains rulebook diagnose store",
    "render": "core read chains rulebook diagnose reports",
    "commands": "core read chains rulebook diagnose store pipeline reports render",
    "record": "core read rulebook",
    "guard": "core read chains rulebook diagnose record",
}


def modules_imported_by(folder):
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in (PACKAGE / folder).rglob("*.py"))
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def test_every_folder_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_before_it(folder):
    own = {name.split(".")[1] for name in modules_imported_by(folder) if name.startswith(("failchain_cli.", "."))}
    assert own <= {folder, *MAY_IMPORT[folder].split()}


@pytest.mark.parametrize(("library", "folders"), [("duckdb", {"store", "reports"}), ("rich", {"render", "commands"})])
def test_a_library_stays_in_its_layer(library, folders):
    users = {name for name in MAY_IMPORT if library in {m.partition(".")[0] for m in modules_imported_by(name)}}
    assert users <= folders


def test_an_agent_that_records_loads_no_database_or_terminal_library():
    program = "import sys, failchain_cli.record, failchain_cli.guard; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, capture_output=True, text=True).stdout
    assert "failchain_cli.guard" in loaded.split()
    assert not {"duckdb", "rich", "typer"} & set(loaded.split())
