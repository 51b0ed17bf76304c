import csv
import json
from datetime import datetime

import duckdb
import pytest


def csv_rows(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_a_folder_gets_each_view_as_typed_parquet(failchain, log):
    failchain("export", log, "--output", "out")

    def read(columns, view):
        return (
            duckdb.connect().read_parquet(str(failchain.folder / "out" / f"{view}.parquet")).select(columns).fetchall()
        )

    assert read("trace_id, began, outcome, models", "chains") == [
        ("old", datetime(2025, 5, 1, 10), "failed", ["chat"]),
        ("midnight", datetime(2025, 5, 31, 23, 59, 59), "ok", []),
        ("new", datetime(2025, 6, 1), "failed", []),
    ]
    assert len(read("*", "steps")) == 5
    assert read("trace_id, role", "findings") == [("new", "root"), ("old", "root")]
    assert all(file.stat().st_mode & 0o077 == 0 for file in (failchain.folder / "out").iterdir())


@pytest.mark.parametrize("view", ["steps", "chains", "findings"])
def test_json_lines_hold_what_sql_shows(failchain, log, view):
    exported = [json.loads(line) for line in failchain("export", log, "--view", view).stdout.splitlines()]
    queried = failchain.json("sql", f"FROM {view}")
    assert exported
    assert sorted(exported, key=repr) == sorted(queried, key=repr)


def test_csv_keeps_chinese_quotes_and_line_breaks(failchain, log):
    failchain("export", log, "--output", "steps.csv")
    file = failchain.folder / "steps.csv"
    rows = {(row["trace_id"], row["position"]): row for row in csv_rows(file)}
    assert rows["old", "1"]["input_value"] == "帮我查一下物流"
    assert rows["midnight", "2"]["output_value"] == 'a, "b"\nc'
    assert json.loads(rows["new", "1"]["meta"]) == {"attempt": 2}
    assert file.read_text(encoding="utf-8").startswith("\N{BYTE ORDER MARK}")


def test_filters_choose_whole_chains(failchain, log):
    failchain("export", log, "--outcome", "failed", "--until", "2025-06-01", "--format", "csv", "--output", "out")
    assert [row["trace_id"] for row in csv_rows(failchain.folder / "out" / "steps.csv")] == ["old", "old"]
    assert failchain("export", "--text", "物流", "--view", "steps").stdout.count("\n") == 2


def test_an_empty_export_still_has_its_columns(failchain):
    assert failchain("export", "--format", "csv", "--output", "-").stdout.startswith('"trace_id","began",')


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--output", "runs.xlsx"], "end runs.xlsx in .parquet, .csv or .jsonl"),
        (["--output", "runs.csv", "--format", "parquet"], "does not fit the name"),
        (["--output", "agent.jsonl"], "one of the logs"),
        (["--output", "agent.jsonl/steps.csv"], "cannot write"),
    ],
)
def test_a_wrong_destination_is_refused(failchain, log, options, complaint):
    before = log.read_bytes()
    assert complaint in failchain("export", log, *options, status=2).stderr
    assert log.read_bytes() == before


def test_parquet_is_not_poured_on_a_terminal(on_a_terminal):
    assert on_a_terminal("export", "--format", "parquet") == (2, "")
