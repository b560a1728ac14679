"""What users, their scripts and their bookmarks rely on. A change here is a change for them."""

import inspect

import semcrawl
from semcrawl.cli.main import build_parser
from semcrawl.storage.folder import CrawlFolder
from semcrawl.ui.app import create_app

CLASSES = {
    "Crawl": """update report versions run add remove rescore status stats
        query pages search export graph
        review mark reject merge accept corrections undo export_corrections import_corrections""",
    "Added": "new changed moved unchanged left_out missing failed skipped",
    "Corrected": "made undone joined left is_pending summary",
    "Correction": "id kind description made_at",
    "Annotator": "annotate annotate_file facts facts_file subjects subjects_file",
    "Annotation": "start end text concept label method sense negated confidence",
    "Claim": "subject property object confidence evidence",
    "Subject": "concept label score",
    "CorpusPage": """iri url title score relevant about language author published fetched_at
        first_seen changed_at media_type other_urls text mentions title_mentions passages
        usage_terms""",
    "PageVersion": "first_seen replaced title text edits",
    "Report": """topic crawl since until pages_before pages_now new changed gone concepts facts
        timeline write""",
    "UpdateSummary": "requests new revisited changed gone unavailable stopped has_failed",
    "Passage": "id headings start end text hash mentions",
    "QueryResult": "variables boolean write",
    "Rescored": "pages joined left",
    "RunStats": "pages seconds starting hosts network analysis bookkeeping advice",
    "SearchHit": "url title score relevant concepts snippet",
    "SemcrawlError": "",
    "Status": """pages relevant queued harvest top_concepts reasons hosts_in_trouble stopped
        listings top_sections documents languages passed_over often_passed_over""",
}
TOPIC = "--ontology --root --reason --no-reason"
CRAWLING = f"""{TOPIC} --examples --query --fetch-imports --no-fetch-imports --seed --seeds --search
    --max-pages --max-depth --allow-host --deny-host --include-url --exclude-url --strategy
    --classifier --delay --timeout --contact --allow-private --no-allow-private --ca-bundle
    --render --no-render --browser --replay --allow-reserved --no-allow-reserved --language"""
ARGUMENTS = {
    "run": f"""{CRAWLING} --crawl --time-limit --workers --cluster --retry-failed --corrections
        --stats""",
    "add": f"PATH --crawl {TOPIC} --remove",
    "query": "QUERY --crawl --concept --format --output --timeout --since",
    "export": "--crawl --format --output --all --to --ca-bundle --since",
    "serve": "--crawl --start --port --timeout --allow-origin",
    "search": "WORDS --crawl --sense --limit --json --since",
    "status": "--crawl --json --stats",
    "explain": "URL --crawl --json",
    "check": "FILE --root --reason --no-reason --json",
    "init": "WORD|SENSE|FILE --examples --output --depth --seed",
    "annotate": f"FILE {TOPIC} --json --show --min-confidence",
    "suggest": "--crawl --output --limit --json",
    "review": "--crawl --limit --json",
    "mark": "URL --crawl --yes --no --clear --file",
    "reject": """--crawl --mention --wording --entity --fact --suggestion --page --occurrence
        --concept""",
    "merge": "NAME INTO --crawl",
    "accept": "TERM --crawl --parent --synonym-of",
    "corrections": "--crawl --json --undo --export --import",
    "rescore": "--crawl --ontology --examples --query --language --cluster",
    "refresh": "--crawl",
    "update": "--crawl --max-requests --time-limit --quiet",
    "report": "--crawl --since --versions --format --output",
    "strategies": "",
    "compare": f"{CRAWLING} --strategies --labels --output",
    "demo": "--crawl --serve --next-week",
    "setup": "--language",
}
ROUTES = {
    "GET": """/ /documents /download /concepts /concepts/children /pages /pages/1 /pages/at
        /pages/1/links /version /events /graph /search
        /suggestions /query /sparql /sparql/ /static/page.js /report /report/versions
        /concepts/choices /report/page.js /review /pages/1/correct /corrections /corrections/news
        /corrections.owl /start /start/crawls /start/files /start/word /start/check /start/findings
        /start/branch /start/seeds /crawl /crawl/activity /crawl/rescore""",
    "POST": """/documents /pages/1/mark /suggestions /suggestions.owl /report/update /query
        /sparql /sparql/ /suggestions/accept /suggestions/reject /corrections /corrections/reject
        /corrections/merge /corrections/undo /start/open /start/example /start/ontology
        /start/seeds/file /start/seeds/search /start/crawl /crawl /crawl/pause /crawl/continue
        /crawl/rescore""",
}


def public(kind):
    names = {*vars(kind), *inspect.get_annotations(kind)}
    return {name for name in names if not name.startswith("_")}


def test_python():
    assert semcrawl.__all__ == sorted(CLASSES)
    assert {name: public(getattr(semcrawl, name)) for name in CLASSES} == {
        name: set(members.split()) for name, members in CLASSES.items()
    }
    assert not hasattr(semcrawl, "Frontier")


def test_commands_and_flags():
    (commands,) = (a.choices for a in build_parser()._actions if isinstance(a.choices, dict))
    assert {
        name: {flag for a in command._actions for flag in a.option_strings or [a.metavar]}
        for name, command in commands.items()
    } == {name: {"-h", "--help", *flags.split()} for name, flags in ARGUMENTS.items()}


def test_routes(tmp_path):
    routes = create_app(CrawlFolder(tmp_path), 1).url_map
    assert {
        (method, rule.build({"page_id": 1, "filename": "page.js"}, append_unknown=False)[1])
        for rule in routes.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    } == {(method, path) for method, paths in ROUTES.items() for path in paths.split()}
