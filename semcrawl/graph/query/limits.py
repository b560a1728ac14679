"""What one query may use, and the errors for one that needs more."""

from semcrawl.errors import QueryError

MAX_ANSWER_BYTES = 1_000_000_000
MAX_MEMORY_BYTES = 4_000_000_000

_ADVICE = "Narrow it or add a LIMIT, and check that its patterns share variables."


class QueryTimeoutError(QueryError):
    pass


def too_slow(timeout: float) -> QueryError:
    return QueryTimeoutError(
        f"The query was stopped after {timeout:g} s. Narrow it, or give a longer --timeout."
    )


def too_large() -> QueryError:
    return QueryError(f"The answer is over {MAX_ANSWER_BYTES / 1e9:g} GB. {_ADVICE}")


def too_hungry() -> QueryError:
    return QueryError(f"The query needs over {MAX_MEMORY_BYTES / 1e9:g} GB of memory. {_ADVICE}")
