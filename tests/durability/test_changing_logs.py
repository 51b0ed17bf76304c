"""Logs grow, rotate and are rewritten between runs. The store ends as if it had read the final files once.

Each history has a folder and trace ids of its own, so the same few commands serve them all.
"""

import gzip
import json
import os
import shutil

import pytest
import zstandard

from tests.conftest import Failchain
from tests.durability.stores import append, clean_ingest, content, lines, run, write

HISTORIES = {}


def history(steps):
    """Registers a generator that changes a folder, and yields wherever a command reads it."""

    def register(changes):
        HISTORIES[changes.__name__] = changes, steps
        return changes

    return register


def text_entry(name, number):
    return (
        f"[ERROR] 2026-03-02 10:00:0{number} | task_id={name}-{number} | Tool execution failed\n"
        'Traceback (most recent call last):\n  File "tools.py", line 7, in track\n    city = reply["city"]\n'
        "KeyError: 'city'\n"
    ).encode()


@history(steps=30)
def grown(log, name):
    write(log, lines(name, 10)[:10])
    yield
    append(log, lines(name, 10)[10:20])
    yield
    append(log, lines(name, 10)[20:])


@history(steps=6)
def empty_at_first(log, name):
    write(log)
    yield
    append(log, lines(name, 2))


@history(steps=6)
def read_inside_a_line(log, name):
    whole = b"".join(lines(name, 2))
    inside_a_character = whole.rindex("订".encode()) + 1
    write(log, whole[:20])
    yield
    append(log, whole[20:inside_a_character])
    yield
    append(log, whole[inside_a_character:])


@history(steps=6)
def read_before_the_newline(log, name):
    write(log, run(name, 0)[:2], run(name, 0)[2].rstrip())
    yield
    append(log, b"\n", run(name, 1))


@history(steps=2)
def read_inside_an_id_and_a_traceback(log, name):
    whole = text_entry(name, 1) + text_entry(name, 2)
    write(log, whole[: whole.index(b"-1 |")])
    yield
    write(log, whole[: whole.index(b"KeyError")])
    yield
    write(log, whole)


@history(steps=5)
def the_same_line_again(log, name):
    write(log, run(name, 1)[:2])
    yield
    append(log, run(name, 1)[1])
    yield
    append(log, run(name, 1)[1:])


@history(steps=60)
def renamed_twice(log, name):
    whole = lines(name, 20)
    write(log, whole[:14])
    yield
    append(log, whole[14:20])
    log.rename(f"{log}.1")
    write(log, whole[20:31])
    yield
    append(log, whole[31:40])
    log.with_name(f"{log.name}.1").rename(f"{log}.2")
    log.rename(f"{log}.1")
    write(log, whole[40:])


@history(steps=2)
def renamed_while_short_and_unfinished(log, name):
    whole = text_entry(name, 1)
    write(log, whole[: whole.index(b"KeyError")])
    yield
    write(log, whole).rename(f"{log}.1")
    write(log, text_entry(name, 2))


@history(steps=60)
def copied_and_truncated(log, name):
    whole = lines(name, 20)
    write(log, whole[:14], whole[14][:30])
    yield
    append(log, whole[14][30:], whole[15:20])
    shutil.copy(log, f"{log}.1")
    write(log, whole[20:])  # already longer than what was read


@history(steps=30)
def truncated_under_a_writer_that_keeps_its_offset(log, name):
    whole = lines(name, 10)
    write(log, whole[:14])
    yield
    shutil.copy(log, f"{log}.1")
    write(log, b"\0" * log.stat().st_size, whole[14:])


@history(steps=60)
def compressed(log, name):
    whole = lines(name, 20)
    write(log, whole[:14])
    yield
    write(log.with_name("app.log.1.gz"), gzip.compress(b"".join(whole[:20])))
    write(log, whole[20:40])
    yield
    write(log.with_name("app.log.2.zst"), zstandard.compress(log.read_bytes()))
    write(log, whole[40:])


@history(steps=600)
def read_while_being_compressed(log, name):
    packed = gzip.compress(write(log, lines(name, 200)).read_bytes())
    yield
    write(log.with_name("app.log.gz"), packed[: len(packed) // 2])
    yield
    write(log.with_name("app.log.gz"), packed)
    log.unlink()


@history(steps=31)
def copied(log, name):
    whole = [*run(name, 0)[:1], *lines(name, 10)]  # the first line is there twice
    write(log, whole[:14])
    yield
    shutil.copy(log, log.with_name("a-backup.log"))
    shutil.copy(log, log.with_name("z-backup.log"))
    yield
    append(log, whole[14:])


@history(steps=3)
def copied_inside_a_traceback(log, name):
    whole = text_entry(name, 1)
    write(log, whole[: whole.index(b"KeyError")])
    shutil.copy(log, log.with_name("backup.log"))
    yield
    write(log, whole, text_entry(name, 2))


@history(steps=30)
def saved_again_unchanged(log, name):
    write(log, lines(name, 10))
    yield
    write(log.with_name("draft"), lines(name, 10)).replace(log)


@history(steps=30)
def rewritten_at_the_same_size_and_time(log, name):
    before = write(log, lines(name, 10)).stat()
    yield
    write(log, lines(name, 9), run(name, 9, error="429 Too Many Requests !"))
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))


@history(steps=33)
def rewritten_in_another_order(log, name):
    write(log, lines(name, 10))
    yield
    write(log, reversed([*lines(name, 9), *run(name, 9, error="401 Unauthorized"), *run(name, 10)]))


@history(steps=2)
def rewritten_without_ids_or_times(log, name):
    def told(error):
        steps = ({"stage": "user_input"}, {"stage": "tool_execute", "error": error})
        write(log, [json.dumps({"trace_id": name, **step}).encode() + b"\n" for step in steps])
        os.utime(log, (1_772_445_600, 1_772_445_600))

    told("timed out")
    yield
    told("401 Unauthorized")


@history(steps=8)
def rewritten_with_the_old_content_turning_up_later(log, name):
    write(log, lines(name, 2))
    yield
    write(log, run(name, 0), run(name, 1, error="401 Unauthorized"))
    yield
    write(log.with_name("old.log"), lines(name, 2))


@history(steps=8)
def rewritten_beside_a_copy(log, name):
    write(log, lines(name, 2))
    shutil.copy(log, log.with_name("backup.log"))
    yield
    write(log, run(name, 0), run(name, 1, error="401 Unauthorized"))


@history(steps=12)
def an_array_exported_again(log, name):
    def exported(path, runs):
        write(path, json.dumps(list(map(json.loads, lines(name, runs)))).encode())

    exported(log, 2)
    yield
    exported(log, 3)
    yield
    exported(log.with_name("later.json"), 4)


@history(steps=3)
def later_steps_in_a_later_file(log, name):
    asked, failed, answered = run(name, 1)
    write(log, asked)
    yield
    write(log.with_name("second.log"), failed)
    yield
    write(log.with_name("third.log"), answered)


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """The store that lived through the histories, and one that read their end."""
    failchain = Failchain(tmp_path_factory.mktemp("histories"))
    running = [changes(failchain.folder / "logs" / name / "app.log", name) for name, (changes, _) in HISTORIES.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(failchain.folder))
        for _ in range(3):
            for changes in running:
                next(changes, None)
            failchain("ingest", "logs")
        return failchain.db, clean_ingest(failchain, "logs")


@pytest.mark.parametrize("name", HISTORIES)
def test_the_store_equals_a_clean_ingest(stores, name):
    lived, clean = (content(db, about=name) for db in stores)

    assert lived == clean
    assert len(lived["steps"]) == HISTORIES[name][1]
    assert lived["skipped"] == lived["pending"] == []


def test_steps_stay_when_their_log_is_truncated_trimmed_or_deleted(quick):
    folder = quick.folder / "logs"
    for name in ("truncated", "trimmed", "deleted"):
        write(folder / name, lines(name, 4)[:8])
    quick("ingest", folder)
    write(folder / "truncated", lines("truncated", 4)[8:])
    write(folder / "trimmed", lines("trimmed", 4)[4:])
    (folder / "deleted").unlink()
    write(folder / "next", lines("deleted", 4)[8:])

    quick("ingest", folder)

    summaries = content(quick.db)["summaries"]
    assert [summary["steps"] for summary in summaries] == [3] * 12


def test_standard_input_is_stored_once_and_a_part_of_it_takes_nothing_away(failchain):
    whole = lines("piped", 2)
    failchain("ingest", "-", stdin=b"".join(whole).decode())

    report = failchain.json("blame", "-", stdin=b"".join(whole[:4]).decode())

    assert (report["chains"], report["steps"]) == (2, 6)


def test_the_verdict_and_the_cluster_follow_later_steps(quick):
    asked, failed, _ = run("late", 1)
    first = quick.verdicts(write(quick.folder / "monday.log", asked, failed))["late-1"]
    retry = {"trace_id": "late-1", "ts": "2026-03-02T00:01:05Z", "stage": "tool_execute", "name": "track"}
    refused = {"trace_id": "late-1", "ts": "2026-03-02T00:01:06Z", "stage": "model_output", "error": "invalid api key"}

    later = quick.verdicts(quick.log([retry | {"output": "shipped"}, refused], "tuesday.log"))["late-1"]

    assert (first["outcome"], first["category"]) == ("failed", "dependency.overloaded")
    assert (later["outcome"], later["category"]) == ("failed", "access.credentials")
    assert later["cluster"] != first["cluster"]
    clusters = quick.json("weekly", "--until", "latest")["clusters"]
    assert [(cluster["id"], cluster["chains"]) for cluster in clusters] == [(later["cluster"], 1)]
