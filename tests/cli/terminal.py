"""Commands run in this process, so that spaCy and WordNet are loaded once."""

import io
from contextlib import redirect_stderr, redirect_stdout

from semcrawl.cli.main import main


def command(*arguments, status=0):
    """Standard output and standard error. Like real ones, they take bytes as well as text."""
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2)
    )
    with redirect_stdout(out), redirect_stderr(err):
        code = main(list(map(str, arguments)))
    printed, said = (stream.buffer.getvalue().decode() for stream in (out, err))
    assert code == status, said
    return printed, said
