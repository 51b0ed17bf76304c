"""Several commands on one store take turns."""

import fcntl
import json
import os
from contextlib import contextmanager

from tests.durability.stores import clean_ingest, content, lines, write


@contextmanager
def a_busy_command(failchain):
    """A command that holds the store until the block ends."""
    os.mkfifo(pipe := failchain.folder / "pipe")
    process = failchain.start("ingest", pipe)
    with pipe.open("wb"):  # it opens its logs once it has the store
        yield
    process.communicate(timeout=300)
    assert process.returncode == 0


def test_four_commands_that_start_at_once_on_no_store_all_succeed(failchain, quick):
    shared = write(failchain.folder / "shared.log", lines("shared", 10))
    own = [write(failchain.folder / f"{name}.log", lines(name, 10)) for name in "abcd"]

    processes = [failchain.start("blame", shared, log, "--format", "json") for log in own]

    for process in processes:
        stdout, stderr = process.communicate(timeout=300)
        assert process.returncode == 0, stderr
        assert json.loads(stdout)["steps"] == 60
    assert content(failchain.db) == content(clean_ingest(quick, shared, *own))


def test_writers_and_readers_say_that_they_wait_and_then_go_on(failchain):
    log = write(failchain.folder / "app.log", lines("app", 2))

    with a_busy_command(failchain):
        waiting = [failchain.start(*words) for words in (["ingest", log], ["blame", log], ["list"])]
        for process in waiting:
            assert f"waiting up to 120 s for another command that is using {failchain.db}" in process.stderr.readline()

    for process in waiting:
        process.communicate(timeout=300)
        assert process.returncode == 0
    assert len(content(failchain.db)["steps"]) == 6


def test_the_wait_has_a_limit(failchain, quick):
    with a_busy_command(failchain):
        result = quick("blame", status=2, env={"FAILCHAIN_WAIT": "0.2"})

    assert "still in use after 0.2 s; try again, or wait longer with FAILCHAIN_WAIT=SECONDS" in result.stderr


def test_a_wait_that_is_no_number_is_refused(quick):
    for wait in ("soon", "nan", "-1"):
        assert "FAILCHAIN_WAIT must be" in quick("blame", status=2, env={"FAILCHAIN_WAIT": wait}).stderr


def test_a_pager_left_open_blocks_nobody(failchain, quick):
    old, new = write(quick.folder / "old.log", lines("old", 300)), write(quick.folder / "new.log", lines("new", 1))
    paged = []
    for words in (
        ["blame", old, "--format", "jsonl"],
        ["list", "--limit", "0"],
        ["sql", "FROM steps", "--format", "json"],
    ):
        paged.append(process := failchain.start(*words))
        if hasattr(fcntl, "F_SETPIPE_SZ"):
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
        assert os.read(process.stdout.fileno(), 1)

    quick("ingest", new, env={"FAILCHAIN_WAIT": "0"})

    for process in paged:
        assert process.poll() is None  # it is still waiting for its reader
        process.stdout.close()
        assert (process.stderr.read(), process.wait(timeout=300)) == ("", 0)
