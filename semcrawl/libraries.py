"""What to tell the user when a library is missing or can't be loaded."""

import os
import sys
from importlib.util import find_spec

from semcrawl.errors import SetupError

_VISUAL_CPP = "https://aka.ms/vs/17/release/vc_redist.x64.exe"


def require_extra(extra: str, library: str, purpose: str) -> None:
    if find_spec(library) is None:
        raise SetupError(
            f"{purpose}, which is not installed. Install semcrawl's `{extra}` extra, or run: "
            f"{_installer()} {library}"
        )


def loading_error(error: ImportError) -> SetupError:
    cause = str(error).strip().partition("\n")[0]
    if "DLL load failed" in str(error):
        return SetupError(
            f"A library can't be loaded ({cause}). Windows probably lacks Microsoft's Visual C++ "
            f"runtime, or has an old one: install {_VISUAL_CPP} and try again."
        )
    advice = "Install semcrawl again"
    if os.path.exists(os.path.join(sys.prefix, "installed.json")):  # start.py's receipt
        advice = f"Delete {sys.prefix} and run `python start.py`"
    return SetupError(f"A library can't be loaded ({cause}). {advice}; your crawls are kept.")


def _installer() -> str:
    """The environments that uv and pipx make have no pip of their own."""
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        return "pipx inject semcrawl"
    if find_spec("pip") is None:
        return f'uv pip install --python "{sys.executable}"'
    return f'"{sys.executable}" -m pip install'
