"""A command that is killed, interrupted or out of disk loses nothing: one more run equals a clean ingest."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.durability.stores import append, clean_ingest, content, lines, run, write

STRIDE = 11  # 1 tries every moment, and takes minutes


def interrupted_stores(folder, signal_name, logs):
    """Each store that an interrupted run left, beside the run's exit status."""
    script = Path(__file__).with_name("interrupting.py")
    command = [sys.executable, script, signal_name, str(STRIDE), folder, logs]
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert "Traceback" not in result.stderr, result.stderr
    *interrupted, _ = (line.split() for line in result.stdout.splitlines())
    assert len(interrupted) >= 4
    return {folder / moment / "store.duckdb": int(status) for moment, status in interrupted}


def test_killed_at_any_moment_of_a_first_run(quick):
    logs = quick.folder / "logs"
    write(logs / "a.log", lines("a", 4)[:7], b"{broken\n")
    write(logs / "b.log", lines("a", 4)[7:])
    clean = content(clean_ingest(quick, logs))

    for db, status in interrupted_stores(quick.folder, "SIGKILL", logs).items():
        assert status == -signal.SIGKILL
        quick("ingest", logs, "--db", db)
        assert content(db) == clean, db
        assert list(db.parent.iterdir()) == [db]


@pytest.mark.parametrize(("signal_name", "expected"), [("SIGKILL", -signal.SIGKILL), ("SIGINT", 130)])
def test_interrupted_while_following_a_rotation_and_a_rewrite(quick, signal_name, expected):
    logs, whole = quick.folder / "logs", lines("app", 10)
    write(logs / "app.log", whole[:14], whole[14][:30])
    write(logs / "edited.log", run("edited", 1))
    quick("ingest", logs, "--db", quick.folder / "start" / "store.duckdb")
    append(logs / "app.log", whole[14][30:], whole[15:20]).rename(logs / "app.log.1")
    write(logs / "app.log", whole[20:])
    write(logs / "edited.log", run("edited", 1, error="401 Unauthorized"))
    clean = content(clean_ingest(quick, logs))

    for db, status in interrupted_stores(quick.folder, signal_name, logs).items():
        assert status == expected
        quick("ingest", logs, "--db", db)
        assert content(db) == clean, db


@pytest.mark.parametrize(("number", "expected"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_interrupted_from_outside_while_workers_are_busy(failchain, quick, number, expected):
    padded = [line[:-2] + b', "meta": {"note": "%s"}}\n' % (b"and so on " * 10_000) for line in lines("big", 34)]
    log = write(failchain.folder / "big.log", padded)  # large enough for worker processes
    os.mkfifo(pipe := failchain.folder / "pipe")
    process = failchain.start("ingest", log, pipe, start_new_session=True, preexec_fn=_with_default_ctrl_c)

    with pipe.open("wb"):  # returns when the command has got as far as the pipe
        # Ctrl-C reaches the whole group. A kill reaches the parent alone, and the workers must follow it.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        _, stderr = process.communicate(timeout=300)

    assert process.returncode == expected
    assert "Traceback" not in stderr
    quick("ingest", log)
    assert content(quick.db) == content(clean_ingest(quick, log))


def _with_default_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _with_files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("room", [0, 20_000, 120_000])
def test_a_full_disk_is_named_and_what_was_stored_stays(failchain, quick, room):
    old, new = write(quick.folder / "old.log", lines("old", 2)), write(quick.folder / "new.log", lines("new", 200))
    quick("ingest", old)

    result = failchain("ingest", new, status=2, preexec_fn=_with_files_up_to(room))

    assert f"the disk that holds {failchain.db} is full; free some space" in result.stderr
    assert len(content(quick.db, about="old")["steps"]) == 6
    quick("ingest", new)
    assert content(quick.db) == content(clean_ingest(quick, old, new))


def test_a_disk_too_full_for_a_new_store_leaves_none(failchain, quick):
    log = write(quick.folder / "logs" / "app.log", lines("app", 2))

    result = failchain("ingest", log, status=2, preexec_fn=_with_files_up_to(13_000))

    assert "is full" in result.stderr
    assert [path.name for path in quick.folder.iterdir() if path.name != "home"] == ["logs"]
    assert quick.json("ingest", log)["steps"] == 6
