import signal

from semcrawl.cli import strategies
from semcrawl.cli.main import main


def test_ctrl_c_that_a_library_turns_into_an_error_is_still_an_interruption(monkeypatch, capsys):
    def importing(args):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None

    monkeypatch.setattr(strategies, "execute", importing)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert main(["strategies"]) == 130
    finally:
        signal.signal(signal.SIGINT, before)
    assert capsys.readouterr().err == "Interrupted.\n"
