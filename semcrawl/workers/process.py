"""A process that analyses pages: pickled responses on its input, pickled pages on its output.

It ends when its input closes, so it doesn't outlive a coordinator that was killed.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable

from semcrawl.errors import SemcrawlError
from semcrawl.signals import STOP_SIGNALS


def answer_channel() -> Callable[[object], None]:
    """Put this process at its parent's service. The function sends the parent a value."""
    for number in STOP_SIGNALS:  # they reach every process of the group; the coordinator decides
        signal.signal(number, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the answers

    def answer(value: object) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    return answer


def serve() -> None:
    requests, answer = sys.stdin.buffer, answer_channel()
    try:
        from semcrawl.topic.analysis import Analyser

        analyser = Analyser(pickle.load(requests).load())
    except SemcrawlError as error:
        answer(error)
        return
    except Exception as error:
        answer(SemcrawlError(f"{type(error).__name__}: {error}"))
        return
    gc.freeze()
    gc.set_threshold(20_000)
    answer(None)
    while True:
        response = pickle.load(requests)
        try:
            answer(analyser.analyse(response))
        except SemcrawlError as error:
            answer(error)
        except (ImportError, OSError) as error:
            answer(SemcrawlError(f"{type(error).__name__}: {error}"))
        except Exception as error:  # a fault on one page must not end the crawl
            answer(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(0)  # unloading the models takes longer than the coordinator should wait
