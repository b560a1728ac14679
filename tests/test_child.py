import os
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from semcrawl.child import MAX_TRACEBACK_SIZE, Child, ChildEndedError, ChildError, traceback_of
from semcrawl.errors import InputError

pytestmark = pytest.mark.slow


def evaluator():
    return Child(partial(partial, eval))


def test_answers_and_errors_come_back_whatever_the_child_prints():
    with closing(evaluator()) as child:
        questions = ["print('noise' * 99_999) or 'x' * 999_999", "1 / 0", "input()", "lambda: 0"]
        large, wrong, reading, unpicklable = map(child.submit, questions)
        assert large.result() == "x" * 999_999
        assert str(wrong.exception()) == "ZeroDivisionError: division by zero"
        assert "Traceback" in traceback_of(wrong.exception())
        assert "EOFError" in str(reading.exception())
        assert type(unpicklable.exception()) is ChildError
        ours = "from semcrawl.errors import InputError; raise InputError('as it is')"
        with pytest.raises(InputError, match="^as it is$"):
            child.submit(f"exec({ours!r})").result()
        assert child.submit("__import__('os').getpid()").result() != os.getpid()


def test_a_child_that_ends_fails_all_questions_with_its_last_words():
    with closing(evaluator()) as child:
        child.submit("__import__('os').write(2, b'x' * 999_999 + b'\\nOut of luck\\n')")
        futures = [child.submit("__import__('os')._exit(3)"), child.submit("1")]
        errors = [future.exception() for future in futures] + [child.submit("1").exception()]
    assert {(type(error), str(error)) for error in errors} == {(ChildEndedError, "Out of luck")}
    words = traceback_of(errors[0])
    assert "status 3" in words and len(words) < MAX_TRACEBACK_SIZE + 100


def test_closing_leaves_no_thread_even_in_mid_answer():
    before = set(threading.enumerate())
    child = Child(partial(partial, time.sleep))
    child.started.result()
    asleep = child.submit(600)
    child.close()
    assert isinstance(asleep.exception(0), ChildEndedError)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()
