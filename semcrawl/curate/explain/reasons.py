"""Each reason why a URL gave no result, in plain words, with what the user can do about it."""

from semcrawl.records import Reason

_RETRY = " `semcrawl run --retry-failed` tries it again."
_AS_SEED = " Give it with --seed URL to fetch it anyway."

REASON_WORDS = {
    Reason.ROBOTS: "The site's robots.txt forbids crawlers to fetch it, and semcrawl obeys.",
    Reason.ROBOTS_UNREACHABLE: "The site's robots.txt can't be read, so nothing there is fetched.",
    Reason.TDM_RESERVED: "Its owner reserves the right to text and data mining. If you have that "
    "right, by a licence or by law, add --allow-reserved.",
    Reason.PRIVATE_ADDRESS: "It is on a private network or on this computer. To crawl there, name "
    "it with --seed URL or add --allow-private.",
    Reason.FILTERED: "It is ruled out by --allow-host, --deny-host, --include-url or "
    "--exclude-url. Run again with other filters to queue it.",
    Reason.TOO_DEEP: "It is more links from a seed than --max-depth allows. Run again with a "
    "greater one to queue it.",
    Reason.TUNNEL_TOO_LONG: "The only ways to it lead through too many irrelevant pages in a row."
    + _AS_SEED,
    Reason.TRAP: "Its address looks like one of an endless series, such as a calendar's."
    + _AS_SEED,
    Reason.NOT_A_DOCUMENT: "Its name is that of an image, an archive or another file with no text.",
    Reason.NOT_ARCHIVED: "The archive given with --replay doesn't hold it.",
    Reason.DNS: "The name of its host couldn't be found." + _RETRY,
    Reason.CONNECTION: "The connection to its host failed." + _RETRY,
    Reason.CERTIFICATE: "The site's security certificate couldn't be verified. If your institution "
    "issues its own, name them with --ca-bundle FILE and add --retry-failed.",
    Reason.PROXY: "Your proxy didn't pass the request on. Check HTTP_PROXY and HTTPS_PROXY."
    + _RETRY,
    Reason.TIMEOUT: "The answer took longer than --timeout allows." + _RETRY,
    Reason.TOO_LARGE: "It is larger than semcrawl's limit for one document.",
    Reason.BAD_RESPONSE: "The server's answer was garbled." + _RETRY,
    Reason.BAD_REDIRECT: "It redirects to something that is not a web address.",
    Reason.REDIRECT_LOOP: "It redirects round in a circle, or too many times.",
    Reason.NOT_FOUND: "The server says that there is no such page.",
    Reason.HTTP_ERROR: "The server answered with an error." + _RETRY,
    Reason.RATE_LIMITED: "The server asked the crawler to slow down, or was too busy. A greater "
    "--delay may help." + _RETRY,
    Reason.BLOCKED: "The server refuses it to crawlers, or wants a login.",
    Reason.WORKER_FAILED: "It was fetched, but its analysis crashed or took too long." + _RETRY,
    Reason.UNSUPPORTED_TYPE: "It is not HTML, PDF, an office document or text.",
    Reason.UNREADABLE: "The document is damaged or locked, so no text could be read.",
    Reason.TOO_NESTED: "Its markup is nested too deeply to be read.",
    Reason.BOT_CHALLENGE: "The site sent a test for robots in place of the page.",
    Reason.CONSENT_WALL: "The site sent a request for consent to cookies in place of the page.",
    Reason.SOFT_NOT_FOUND: 'The site sent a "not found" page, though it reported success.',
    Reason.NEEDS_JAVASCRIPT: "It is empty without JavaScript. A crawl with --render runs such "
    "pages in a browser.",
    Reason.EMPTY: "It has no main text to judge.",
    Reason.OTHER_LANGUAGE: "It is in a language that this crawl doesn't read. Name each one that "
    "you want, as in `semcrawl run --language en --language es`, or give `--language any`.",
    Reason.NOINDEX: "The page asks to be kept out of indexes (noindex), and semcrawl obeys.",
    Reason.LISTING: "It is a listing: a page of a section, a tag, an author or an archive. The "
    "pages that it lists are judged in its place.",
    Reason.DUPLICATE: "It repeats another page, which stands for both in the results.",
    Reason.VANISHED: "It was gone when it was revisited, or you took it out of the crawl.",
}


def reason_words(reason: str) -> str:
    words: dict[str, str] = {str(known): text for known, text in REASON_WORDS.items()}
    return words.get(reason, f"The reason is recorded as {reason}.")
