"""Log text stays text in a spreadsheet, on a terminal and in Markdown."""

import csv
import io

import pytest
from markdown_it import MarkdownIt

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", "  =1+1", "\u3000＝1+1", '=LEN("a,b")']
MARKUP = (
    "![MARK](pic.png) [MARK](page) <img src=x> <b>MARK</b> **MARK** _MARK_ ~~MARK~~ `MARK` a|b &amp; <!--"
    "\n\n# MARK\n```\n- MARK\n> MARK"
)


def table(failchain, *arguments):
    file = failchain.folder / "table.csv"
    failchain(*arguments, "--format", "csv", "--output", file)
    return list(csv.DictReader(io.StringIO(file.read_bytes().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("command", [("export", "--view", "steps"), ("sql", "FROM steps")])
def test_in_csv_no_text_starts_a_formula(failchain, command):
    texts = [*FORMULAS, "1-1=0"]
    steps = [{"trace_id": "=id", "name": "@name", "input_value": text, "error": text} for text in texts]
    rows = sorted(table(failchain, *command, failchain.log(steps)), key=lambda row: int(row["line"]))
    assert [row["input_value"] for row in rows] == [*(f"'{text}" for text in FORMULAS), "1-1=0"]
    assert {(row["trace_id"], row["name"]) for row in rows} == {("'=id", "'@name")}
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))]


def test_the_verdicts_are_guarded_too_and_numbers_are_not(failchain):
    log = failchain.log([{"trace_id": "t", "stage": "tool_execute", "error": "=1+1", "meta": {"agent": "-agent"}}])
    [chain] = table(failchain, "export", log)
    assert (chain["message"], chain["agent"]) == ("'=1+1", "'-agent")
    assert table(failchain, "sql", "SELECT -1.5 AS n, '-1.5' AS t") == [{"n": "-1.5", "t": "'-1.5"}]


@pytest.mark.parametrize(
    "command",
    [
        *(("sql", "SELECT input_value FROM steps", "--format", name) for name in ("text", "csv", "json", "markdown")),
        ("export", "--view", "steps", "--format", "csv"),
        ("export", "--view", "steps"),
    ],
)
def test_a_terminal_gets_no_escape_codes_from_the_log(failchain, on_a_terminal, command):
    log = failchain.log([{"trace_id": "t", "input_value": "[red]seen\x1b[2J\x9b2J\u202e"}])
    status, printed = on_a_terminal(*command, log)
    assert status == 0
    assert "seen" in printed
    assert not [code for code in ("\x1b[2J", "\x9b", "\u202e") if code in printed]


def rendered(markdown):
    """Each piece of a document, with the tags that it stands inside."""
    inside = []
    for block in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown):
        for token in block.children or [block]:
            if token.nesting:
                inside = [*inside, token.tag] if token.nesting > 0 else inside[:-1]
            else:
                yield token, inside


@pytest.mark.parametrize(
    "command",
    [
        ("sql", "SELECT name, error FROM steps"),
        ("show", "t"),
        ("show", "t", "--step", "1"),
        ("blame",),
        ("list",),
        ("weekly", "--until", "latest"),
        ("audit", "unknown"),
    ],
)
def test_markdown_keeps_log_text_as_text(failchain, command):
    step = {"trace_id": "t", "stage": "tool_execute", "name": MARKUP, "input_value": MARKUP, "error": MARKUP}
    pieces = list(rendered(failchain(*command, failchain.log([step]), "--format", "markdown").stdout))
    assert {token.type for token, _ in pieces} <= {"text", "fence", "softbreak", "inline"}  # an empty cell
    assert not {tag for _, inside in pieces for tag in inside} & {"a", "em", "s", "blockquote"}
    assert "MARK" not in [token.content for token, _ in pieces]


def test_a_markdown_cell_reads_back_as_the_logged_text(failchain):
    log = failchain.log([{"trace_id": "t", "input_value": MARKUP}])
    printed = failchain("sql", "SELECT input_value, trace_id FROM steps", log, "--format", "markdown").stdout
    assert [token.content for token, inside in rendered(printed) if "td" in inside] == [" ".join(MARKUP.split()), "t"]
