"""Trouble with the log costs records and nothing else; other processes cost nothing."""

import os
import stat
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from failchain_cli.record import Recorder
from tests.record.logs import closed_steps, lines_of, run_python, verdict_of

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, flock, or POSIX permissions")


def record_three(recorder):
    with recorder, recorder.trace() as trace:
        for _ in range(3):
            trace.record("user_input", "hi")
            recorder.flush()


def test_a_bad_path_is_counted_and_reported_once(tmp_path, caplog):
    (tmp_path / "file").touch()
    record_three(recorder := Recorder(tmp_path / "file" / "agent.jsonl"))
    assert recorder.lost == 3
    assert len(caplog.records) == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_counted():
    record_three(recorder := Recorder("/dev/full"))
    assert recorder.lost_by_reason == {"No space left on device": 3}


def test_nothing_is_written_when_the_masks_do_not_load(log, tmp_path, caplog):
    record_three(recorder := Recorder(log, rules=tmp_path / "missing.yaml"))
    assert (recorder.lost, log.exists()) == (3, False)
    assert "missing.yaml" in caplog.text


def test_a_value_that_cannot_even_be_printed_costs_only_itself(log):
    class Hostile:
        def __repr__(self):
            raise RuntimeError

    with Recorder(log) as recorder:
        recorder.trace().record("tool_execute", "fine", Hostile())
    assert (recorder.lost, lines_of(log)[0]["input_value"]) == (1, "fine")


def test_recording_after_close_is_counted(log):
    with Recorder(log) as recorder:
        trace = recorder.trace()
    trace.record("user_input", "late")
    assert recorder.lost_by_reason == {"the recorder was closed": 1}


@posix_only
def test_a_stalled_file_fills_the_queue_without_blocking_or_faking_a_hang(log):
    import fcntl

    log.parent.mkdir()
    with Recorder(log, queue_size=10) as recorder, log.open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with recorder.trace() as trace, trace.step("agent"):
            for _ in range(100):
                trace.record("retrieval", "q", "found")
    assert recorder.lost_by_reason == {"the queue was full": 91}
    assert verdict_of(log).outcome == "ok"


@posix_only
def test_rotation_is_followed_and_each_new_file_is_private(log):
    with Recorder(log) as recorder, recorder.trace() as trace:
        trace.record("user_input", "before")
        recorder.flush()
        rotated = log.rename(log.with_suffix(".1"))
        trace.record("user_input", "after")
    assert [lines_of(file)[0]["input_value"] for file in (rotated, log)] == ["before", "after"]
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_half_a_line_from_a_killed_writer_does_not_swallow_the_next(log):
    log.parent.mkdir()
    log.write_text('{"trace_id": "cut sh')
    with Recorder(log) as recorder:
        recorder.trace("whole").record("user_input", "hi")
    assert log.read_text().splitlines()[1].startswith('{"trace_id":"whole"')


def test_a_change_of_folder_does_not_move_the_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Recorder("agent.jsonl") as recorder:
        os.chdir(tmp_path.parent)
        recorder.trace().record("user_input", "hi")
    assert len(lines_of(tmp_path / "agent.jsonl")) == 1


def test_processes_share_a_file_and_flush_at_exit_without_being_closed(log):
    script = """
        import sys
        from failchain_cli.record import Recorder
        trace = Recorder(sys.argv[1], keep_whole=50_000).trace(sys.argv[2])
        for _ in range(200):
            trace.record("retrieval", "q", "x " * 10_000)
    """
    with ThreadPoolExecutor(3) as pool:
        finished = list(pool.map(lambda name: run_python(script, log, name), "abc"))
    assert [process.stderr for process in finished] == [""] * 3
    assert Counter(line["trace_id"] for line in lines_of(log)) == {"a": 200, "b": 200, "c": 200}


@posix_only
def test_forked_children_write_their_own_steps_and_none_of_the_parents(log):
    script = """
        import multiprocessing, sys
        from failchain_cli.record import Recorder
        with Recorder(sys.argv[1]) as recorder, recorder.trace() as trace:
            for _ in range(4):
                for _ in range(200):
                    trace.record("plan", "mail a@example.com", name="parent")
                work = lambda: trace.record("plan", "mail b@example.com", name="child")
                child = multiprocessing.get_context("fork").Process(target=work)
                child.start()
                child.join()
    """
    assert run_python(script, log).returncode == 0
    assert Counter(line["name"] for line in closed_steps(log)) == {"parent": 800, "child": 4}
    assert len({line["step_id"] for line in closed_steps(log)}) == 804


@posix_only
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_worker_that_makes_its_recorder_at_import_flushes_as_it_ends(log, tmp_path, method):
    (script := tmp_path / "batch.py").write_text(
        "import multiprocessing\n"
        "from failchain_cli.record import Recorder\n"
        f"recorder = Recorder({str(log)!r})\n"
        "def work(): recorder.trace().record('plan', 'done')\n"
        f"if __name__ == '__main__': multiprocessing.get_context({method!r}).Process(target=work).start()\n"
    )
    subprocess.run([sys.executable, script], check=True, timeout=60)
    assert len(lines_of(log)) == 1


def test_a_kill_leaves_the_started_line(log):
    script = """
        import os, sys, time
        from failchain_cli.record import Recorder
        with Recorder(sys.argv[1]) as recorder, recorder.trace() as trace, trace.step("tool_execute", "hangs"):
            while not (os.path.exists(sys.argv[1]) and os.path.getsize(sys.argv[1])):
                time.sleep(0.01)
            os._exit(9)
    """
    assert run_python(script, log).returncode == 9
    assert (verdict_of(log).outcome, verdict_of(log).root.name) == ("incomplete", "hangs")


def test_using_both_libraries_loads_nothing_heavy(log):
    script = """
        import sys
        from failchain_cli.guard import Guard
        from failchain_cli.record import Recorder
        with Recorder(sys.argv[1]) as recorder, recorder.trace() as trace:
            print(Guard(trace).call(lambda: 1 / 0).category)
        print(sorted({"duckdb", "rich", "typer"} & sys.modules.keys()))
    """
    assert run_python(script, log).stdout == "code.exception\n[]\n"
