import threading
from contextlib import closing

from semcrawl.threads import ThreadPool


def test_work_runs_at_once_and_threads_are_used_again():
    together = threading.Barrier(5, timeout=30)

    def meet():
        together.wait()
        return threading.current_thread()

    with closing(ThreadPool()) as pool:
        first = {future.result() for future in [pool.submit(meet) for _ in range(5)]}
        second = {future.result() for future in [pool.submit(meet) for _ in range(5)]}
    assert len(first) == 5 and first == second and all(thread.daemon for thread in first)


def test_one_thread_keeps_the_order_and_outlives_errors_and_cancelled_work():
    done, gate = [], threading.Event()
    with closing(ThreadPool(1)) as pool:
        pool.submit(gate.wait)
        failed, cancelled = pool.submit(int, "x"), pool.submit(done.append, "cancelled")
        futures = [pool.submit(done.append, number) for number in range(50)]
        assert cancelled.cancel()
    gate.set()
    futures[-1].result(30)
    assert done == list(range(50)) and isinstance(failed.exception(), ValueError)
