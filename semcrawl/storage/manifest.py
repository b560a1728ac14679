"""crawl.json: the folder's format and the crawl's settings. Users may edit it."""

import difflib
import json
from dataclasses import asdict, fields
from pathlib import Path

from semcrawl.errors import CrawlError
from semcrawl.settings import SettingError, Settings
from semcrawl.storage.schema import FORMAT

_MISSPELT = 0.85  # so alike to a setting's name


def manifest_text(settings: Settings) -> str:
    return json.dumps({"semcrawl_format": FORMAT, "settings": asdict(settings)}, indent=2) + "\n"


def read_manifest(path: Path) -> Settings:
    try:
        manifest = json.loads(path.read_bytes())
        if (found := manifest["semcrawl_format"]) > FORMAT:
            raise _newer(path, f"format {found}; this one reads up to {FORMAT}")
        names = [each.name for each in fields(Settings)]
        if unknown := manifest["settings"].keys() - names:
            for meant in difflib.get_close_matches(min(unknown), names, 1, _MISSPELT):
                raise CrawlError(f'In {path}, "{min(unknown)}" is no setting. Is it "{meant}"?')
            raise _newer(path, f"its crawl.json has the setting {min(unknown)!r}")
        return Settings(**manifest["settings"])
    except SettingError as error:
        given = json.dumps(error.value, ensure_ascii=False)
        raise CrawlError(
            f'In {path}, "{error.name}" must be {error.wanted}, not {given}.'
        ) from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno} of its crawl.json is damaged: {error.msg}"
        raise not_a_crawl(path.parent, f" ({where})") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise not_a_crawl(path.parent, " (its crawl.json is damaged, or not semcrawl's)") from error


def not_a_crawl(folder: Path, why: str = "") -> CrawlError:
    return CrawlError(
        f"{folder} is not a crawl folder{why}, so it was left untouched. "
        "Name a new or empty folder with --crawl."
    )


def _newer(path: Path, sign: str) -> CrawlError:
    return CrawlError(
        f"{path.parent} was written by a newer semcrawl ({sign}). Upgrade semcrawl to open it."
    )
