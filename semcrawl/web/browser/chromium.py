"""Finding a Chromium, and starting it with no way to the network."""

import os
import shutil
from pathlib import Path
from typing import Any

from semcrawl.errors import SetupError

MAX_SCRIPT_MEMORY_MB = 512

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge")
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_MAC_APPLICATIONS = ("Chromium", "Google Chrome", "Microsoft Edge")
# Whatever isn't intercepted (WebSockets, WebTransport, preconnects, the browser's own calls)
# must go through a proxy, whose name, like every other name and address, never resolves.
_NO_NETWORK = (
    "--proxy-server=http://proxy.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
)


def find_browser(named: Path | None) -> Path:
    if named is not None:
        bundled = named / "Contents" / "MacOS" / named.stem  # the program inside a macOS .app
        if found := shutil.which(str(named)) or shutil.which(str(bundled)):
            return Path(found)
        raise SetupError(f"The browser {named} is not a program that can be run.")
    for candidate in (*_COMMANDS, *map(str, _usual_places())):
        if found := shutil.which(candidate):
            return Path(found)
    raise SetupError(
        "Rendering needs a browser. Install Chromium, Google Chrome or Microsoft Edge, "
        "or name the one that you have."
    )


def _usual_places() -> list[Path]:
    roots = [os.environ[name] for name in _WINDOWS_ROOTS if name in os.environ]
    folders = ("/Applications", os.path.expanduser("~/Applications"))
    return [Path(root, program) for program in _WINDOWS_PROGRAMS for root in roots] + [
        Path(folder, f"{name}.app", "Contents", "MacOS", name)
        for name in _MAC_APPLICATIONS
        for folder in folders
    ]


def launch_options(program: Path) -> dict[str, Any]:
    """The arguments of Playwright's `chromium.launch`."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return {
        "executable_path": program,
        "args": [*_NO_NETWORK, f"--js-flags=--max-old-space-size={MAX_SCRIPT_MEMORY_MB}"],
        "chromium_sandbox": not is_root,  # Playwright's default is off; as root it can't be on
        "handle_sigint": False,
        "timeout": 60_000,
    }
