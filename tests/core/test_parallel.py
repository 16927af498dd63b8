"""Each test has a Python of its own: whether work is forked depends on what the process has loaded."""

import select
import subprocess
import sys

import pytest

PRELUDE = "import os, threading, time; from hicdelta.parallel import parallel_map\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def python(code):
    return subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("before", "forks"),
    [
        pytest.param("", True, marks=linux),
        ("import hictkpy", False),
        ("threading.Thread(target=time.sleep, args=[90], daemon=True).start()", False),
    ],
)
def test_results_keep_their_order_and_no_process_with_threads_is_forked(before, forks):
    twice = "found, pids = zip(*parallel_map(lambda k: (k + 3, os.getpid()), iter(range(50)), 3))\n" * 2
    done = python(f"{before}\n{twice}print(found, os.getpid() not in pids)")
    assert (done.stdout, done.stderr) == (f"{tuple(range(3, 53))} {forks}\n", "")


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="only hictkpy 1.4.0 has wheels")
def test_the_reader_of_hic_leaves_no_thread_spinning():
    idle = "before = time.process_time(); time.sleep(0.5); print(time.process_time() - before)"
    assert float(python(f"import hicdelta.io.maps.hic; time.sleep(0.5); {idle}").stdout) < 0.1


def test_bad_input_in_a_worker_keeps_its_message():
    done = python(
        "from hicdelta.errors import InputError\n"
        "def refuse(item): raise InputError(f'{item} is wrong', 'Mend it')\n"
        "parallel_map(refuse, 'ab', 2)"
    )
    assert done.stderr.endswith("InputError: a is wrong. Mend it.\n")


@linux
def test_a_worker_killed_for_memory_is_out_of_memory():
    assert python("parallel_map(lambda _: os.kill(os.getpid(), 9), 'ab', 2)").stderr.endswith("MemoryError\n")


def test_workers_end_with_a_killed_tool():
    code = PRELUDE + "parallel_map(lambda _: (os.write(1, b'.'), time.sleep(90)), 'ab', 2)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as tool:
        assert tool.stdout.read(2) == b".."
        tool.kill()
        assert select.select([tool.stdout], [], [], 60)[0], "the pipe closes when its last holder ends"


@linux
def test_a_worker_that_crashes_is_not_out_of_memory():
    done = python("parallel_map(lambda item: os.abort() if item == 'a' else time.sleep(60), 'ab', 2)")
    assert done.stderr.endswith("WorkerCrash: Aborted\n")
