import re

from failchain_cli import __version__
from failchain_cli.commands.app import COMMANDS


def test_every_help_has_an_example_of_its_own_command(quick):
    for name in {"", *COMMANDS, *(name.split()[0] for name in COMMANDS)}:
        text = re.sub(r"\x1b\[[\d;]*m", "", quick(*name.split(), "--help").stdout)
        assert f"Example: failchain {name}" in text, name


def test_the_version_is_printed(quick):
    assert quick("--version").stdout == f"failchain {__version__}\n"


def test_a_mistyped_command_gets_the_nearest(quick):
    assert "'show'" in quick("shwo", status=2).stderr


def test_the_shell_can_complete_commands_and_options(quick):
    for typed, completed in {
        "failchain bl": "blame",
        "failchain rules ex": "explain",
        "failchain list --ow": "--owner",
    }.items():
        shell = {"_FAILCHAIN_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        assert quick(env=shell).stdout.split() == [completed]


def test_show_loads_neither_the_rules_nor_the_readers_nor_other_commands(samples, failchain):
    report = failchain("show", "a1b2", env={"PYTHONVERBOSE": "1"}).stderr
    imported = set(re.findall(r"^import '([\w.]+)'", report, re.MULTILINE))
    assert "failchain_cli.render.show" in imported
    assert imported.isdisjoint(
        {"yaml", "jinja2", "jsonschema", "failchain_cli.read.formats", "failchain_cli.commands.weekly"}
    )
