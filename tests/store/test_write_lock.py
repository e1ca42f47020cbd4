import threading
import time

import pytest

from clara.store.write_lock import WriteLock


def test_a_waiting_caller_goes_ahead_and_the_rest_keep_their_order():
    lock, served, threads = WriteLock(), [], []

    def write(name):
        with lock.held(ahead=name == "webhook"):
            served.append(name)

    with lock.held(ahead=False):
        for name in ("turn", "send", "webhook"):
            threads.append(threading.Thread(target=write, args=[name]))
            threads[-1].start()
            while len(lock._ahead) + len(lock._behind) < len(threads):
                time.sleep(0.001)
        assert served == []
    for thread in threads:
        thread.join(10)
    assert served == ["webhook", "turn", "send"]


def test_a_failed_write_frees_the_lock():
    lock = WriteLock()
    with pytest.raises(ValueError, match="broken"), lock.held(ahead=False):
        raise ValueError("broken")
    assert not lock._held
