"""The tables of a crawl's database. Those of a released format never change."""

from enum import IntEnum

FORMAT = 2


class State(IntEnum):
    """What has become of a URL. One in flight stays QUEUED, so a killed run loses nothing."""

    QUEUED = 0
    ANSWERED = 1  # has a row in `page`
    FAILED = 2
    SKIPPED = 3
    REDIRECTED = 4
    LISTED = 5  # a sitemap or feed that was read


FORMAT_1 = """
PRAGMA user_version = 1;

-- JSON values. "id": the crawl's own. "topic": digest (of all the ontology), concepts (their
-- digest), iri, title, prefixes and roots. "strategy": what it has learned. "active": when
-- a request was last made. "ranking": how far the queue has been ranked again, and must be.
-- "examples": the user's, with their first texts. "marks": those that the strategy has learned.
-- "corrections": those that are applied. "corrected": how many pages the last of them bore on.
-- "analysed": the key of the cached topic, and the code, with which every page was analysed.
-- "stats": where the time of the last run went.
-- "staged": the files that the last commit replaces, each with the name of its new content.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- A host as one scheme and port reach it.
CREATE TABLE host (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    trouble TEXT,                        -- a Reason, while its queued URLs can't be fetched
    rest_until REAL NOT NULL DEFAULT 0   -- when the host itself asked for a rest, or blocks us
);
CREATE TABLE robots (origin TEXT PRIMARY KEY, body BLOB NOT NULL, fetched_at REAL NOT NULL);
-- The ontology's imports that were downloaded, so that an edited one compiles with no network.
CREATE TABLE download (url TEXT PRIMARY KEY, body BLOB NOT NULL);

CREATE TABLE url (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    host INTEGER NOT NULL,
    state INTEGER NOT NULL,
    reason TEXT,                         -- a Reason, when it failed, was skipped or is no result
    detail TEXT,
    counted INTEGER NOT NULL DEFAULT 0,  -- 1 if it has used up a page of the budget
    depth INTEGER NOT NULL,              -- links from a seed
    distance INTEGER NOT NULL,           -- irrelevant pages in a row on the best way here
    via INTEGER,                         -- the URL that first led here; NULL for a seed
    anchor TEXT NOT NULL DEFAULT '',
    same_as INTEGER,                     -- a redirect's target, or the page a duplicate repeats
    attempts INTEGER NOT NULL DEFAULT 0,
    hops INTEGER NOT NULL DEFAULT 0,
    is_listing INTEGER NOT NULL DEFAULT 0,
    evidence BLOB                        -- 32-bit floats: storage.lead, over all parents
);
CREATE INDEX url_same_as ON url (same_as) WHERE same_as IS NOT NULL;
CREATE INDEX url_counted ON url (counted) WHERE counted;
CREATE TABLE url_vector (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
-- Series that may be endless, such as a calendar's months or a host's sitemaps.
CREATE TABLE family (
    key TEXT PRIMARY KEY,
    pages INTEGER NOT NULL,
    misses INTEGER NOT NULL
) WITHOUT ROWID;

-- The QUEUED URLs and the pages to revisit, apart because their priorities are rewritten often.
CREATE TABLE queue (id INTEGER PRIMARY KEY, host INTEGER NOT NULL, priority REAL NOT NULL);
CREATE INDEX queue_by_host ON queue (host, priority DESC, id);

-- A page is a result when its URL has no reason.
CREATE TABLE page (
    id INTEGER PRIMARY KEY,              -- the URL's
    position INTEGER NOT NULL,           -- in the order of fetching
    fetched_at REAL NOT NULL,
    score REAL NOT NULL,
    relevant INTEGER NOT NULL,
    digest TEXT NOT NULL,                -- of the text
    canonical TEXT NOT NULL,             -- its own URL if it declares none
    title TEXT NOT NULL,
    media_type TEXT NOT NULL,
    language TEXT NOT NULL,
    author TEXT NOT NULL,
    published TEXT NOT NULL
);
CREATE INDEX page_digest ON page (digest);
CREATE INDEX page_canonical ON page (canonical, title);
CREATE TABLE content (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,                  -- the title, a line break, and the main text
    claims TEXT NOT NULL                 -- the page's own structured data, as N-Triples
);
-- The last answer to each URL: redirects, errors and sitemaps too.
CREATE TABLE response (
    id INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    headers TEXT NOT NULL,               -- JSON pairs
    fetched_at REAL NOT NULL,
    body BLOB NOT NULL                   -- zlib
);
CREATE TABLE link (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE INDEX link_target ON link (target);

CREATE TABLE concept (iri TEXT PRIMARY KEY, label TEXT NOT NULL, role TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE parent (
    concept TEXT NOT NULL,
    parent TEXT NOT NULL,
    PRIMARY KEY (concept, parent)
) WITHOUT ROWID;
CREATE TABLE about (
    page INTEGER NOT NULL,
    concept TEXT NOT NULL,
    share REAL NOT NULL,
    PRIMARY KEY (page, concept)
) WITHOUT ROWID;
CREATE TABLE mention (
    page INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    concept TEXT NOT NULL,
    method TEXT NOT NULL,
    sense TEXT NOT NULL,
    negated INTEGER NOT NULL,
    sentence_start INTEGER NOT NULL,
    sentence_end INTEGER NOT NULL
);
CREATE INDEX mention_page ON mention (page);
CREATE TABLE entity (
    page INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    concept TEXT NOT NULL,
    negated INTEGER NOT NULL,
    sentence_start INTEGER NOT NULL,
    sentence_end INTEGER NOT NULL
);
CREATE INDEX entity_page ON entity (page);

-- A row whenever a URL's page or `same_as` changes, so the RDF index can catch up.
CREATE TABLE change (revision INTEGER PRIMARY KEY AUTOINCREMENT, url INTEGER NOT NULL);
"""

# One statement each: tables, their indexes, and their first rows.
ADDED_SINCE_FORMAT_1: tuple[str, ...] = (
    """CREATE TABLE tdm_file (           -- an origin's tdmrep.json; empty if it has none
        origin TEXT PRIMARY KEY,
        body BLOB NOT NULL,
        fetched_at REAL NOT NULL
    )""",
    """CREATE TABLE usage_term (         -- what its site said of a page's use, at the time
        page INTEGER NOT NULL,
        term TEXT NOT NULL,
        PRIMARY KEY (page, term)
    ) WITHOUT ROWID""",
    # A page that has no row here was first seen when it was fetched.
    """CREATE TABLE history (
        id INTEGER PRIMARY KEY,          -- the URL's
        first_seen REAL NOT NULL,
        changed_at REAL NOT NULL,        -- when its present text was first seen, or it vanished
        tried_at REAL,                   -- the last revisit, whatever came of it
        is_gone INTEGER NOT NULL DEFAULT 0
    )""",
    # In format 1, a refresh overwrote the time. But a page was seen before all that came after it.
    """INSERT INTO history (id, first_seen, changed_at) SELECT id, seen, seen FROM (
        SELECT id, fetched_at, min(fetched_at) OVER (ORDER BY position DESC) AS seen FROM page
    ) WHERE seen < fetched_at - 1""",
    """CREATE TABLE version (
        page INTEGER NOT NULL,
        since REAL NOT NULL,
        until REAL NOT NULL,
        relevant INTEGER NOT NULL,
        language TEXT NOT NULL,
        mentions TEXT NOT NULL,          -- JSON: records.Mention
        text BLOB NOT NULL,              -- zlib
        UNIQUE (page, until)
    )""",
    # `unfinished` is the command's name, until it ends.
    "CREATE TABLE run (began REAL PRIMARY KEY, unfinished TEXT)",
    """CREATE TABLE fingerprint (        -- of each result's text, to find near-duplicates
        band INTEGER NOT NULL,
        page INTEGER NOT NULL,
        PRIMARY KEY (band, page)
    ) WITHOUT ROWID""",
    """CREATE TABLE mention_confidence (
        page INTEGER NOT NULL,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        percent INTEGER NOT NULL,
        PRIMARY KEY (page, start, end)
    ) WITHOUT ROWID""",
    """CREATE TABLE heading (
        page INTEGER NOT NULL,
        line INTEGER NOT NULL,           -- of the main text, from 0
        level INTEGER NOT NULL,
        PRIMARY KEY (page, line)
    ) WITHOUT ROWID""",
    """CREATE TABLE listing (            -- a page of a section, a tag, an author or an archive
        id INTEGER PRIMARY KEY,
        series INTEGER NOT NULL,         -- the id of the first of its fellow pages that was read
        number INTEGER,                  -- 0 for a first page, else its URL's; NULL for a cursor
        new_entries INTEGER NOT NULL     -- that were neither listed nor fetched before it
    )""",
    """CREATE TABLE entry (
        series INTEGER NOT NULL,
        target INTEGER NOT NULL,
        PRIMARY KEY (series, target)
    ) WITHOUT ROWID""",
    """CREATE TABLE page_evidence (      -- records.PageEvidence
        id INTEGER PRIMARY KEY,
        entry_odds REAL NOT NULL,
        prose_odds REAL NOT NULL,
        is_entry INTEGER NOT NULL,
        veto INTEGER NOT NULL,
        is_final INTEGER NOT NULL,
        site TEXT NOT NULL,
        vector BLOB NOT NULL,            -- of a fixed size, and then the words
        signs TEXT NOT NULL              -- JSON
    )""",
    """CREATE TABLE mark (               -- the user's marks that the pages' verdicts follow
        id INTEGER PRIMARY KEY,
        relevant INTEGER NOT NULL,
        marked_at REAL NOT NULL
    )""",
)
