import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from storage import locks
from storage.database import Store
from storage.errors import InUse


def is_free(lock):
    try:
        with lock:
            return True
    except InUse:
        return False


def test_a_restore_waits_for_everyone_who_has_the_folder_open_and_keeps_others_out(tmp_path):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(Store, [tmp_path] * 2)
    first.close()
    assert not is_free(locks.alone(tmp_path))
    second.close()
    with locks.alone(tmp_path), pytest.raises(InUse, match="being restored"):
        locks.share(tmp_path, 0)


def test_a_lock_keeps_out_another_thread(tmp_path):
    with ThreadPoolExecutor() as pool:
        with locks.importing(tmp_path, 0):
            assert not pool.submit(is_free, locks.importing(tmp_path, 0)).result()
        assert pool.submit(is_free, locks.importing(tmp_path, 0)).result()


def test_a_lock_ends_with_its_process(tmp_path):
    code = "import sys, pathlib, storage.locks as s; held = s.share(pathlib.Path(sys.argv[1]), 0); print(); input()"
    command, pipe = [sys.executable, "-u", "-c", code, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=pipe, stdout=pipe) as holder:
        assert holder.stdout.readline()
        assert not is_free(locks.alone(tmp_path))
        holder.kill()
    assert is_free(locks.alone(tmp_path))


@pytest.mark.parametrize("content", [b"", b"SQLite format 3\0" + b"\xff" * 4000])
def test_old_lock_files_do_no_harm(tmp_path, content):
    for name in ("open", "open-0", "copies", "import"):
        (tmp_path / f"{name}.lock").write_bytes(content)
    Store(tmp_path).close()
    assert all(map(is_free, (locks.alone(tmp_path), locks.copying(tmp_path), locks.importing(tmp_path, 0))))
