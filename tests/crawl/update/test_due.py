import random

from semcrawl.crawl.update.due import MAX_INTERVAL, MAX_SMALL_HARVEST, due_pages
from semcrawl.storage.readers.history import PageTimes

DAY, START = 86400, 1_700_000_000


def page(number, published=""):
    return PageTimes(number, START, START, START, START, 0, published)


def days_of_revisits(changes_on):
    """Under a daily update, for a year."""
    times, days = page(1), []
    for day in range(1, 366):
        if due_pages([times], now := START + day * DAY):
            if any(map(changes_on, range(days[-1] + 1 if days else 1, day + 1))):
                times = times._replace(changed_at=now, changes=times.changes + 1)
            times = times._replace(fetched_at=now, tried_at=now)
            days.append(day)
    return days


def test_the_more_often_a_page_changes_the_more_often_it_is_revisited():
    never, monthly, weekly, daily = (
        days_of_revisits(lambda day, period=period: day % period == 0) for period in (999, 30, 7, 1)
    )
    assert len(never) < 25 < len(monthly) < len(weekly) < len(daily) == 365
    assert max(b - a for a, b in zip(never, never[1:], strict=False)) * DAY == MAX_INTERVAL


def test_an_old_article_waits_for_its_first_revisit_unless_the_harvest_is_small():
    harvest = [page(number, "2010-05") for number in range(MAX_SMALL_HARVEST)]
    assert len(due_pages(harvest, START + 60)) == len(harvest)
    harvest += [page(100), page(101, "2023-11-14"), page(102, "not a date")]
    assert set(due_pages(harvest, START + DAY)) == {100, 101, 102}
    assert len(due_pages(harvest, START + 7 * DAY)) == len(harvest)


def test_pages_that_cannot_be_had_do_not_hold_up_the_others():
    harvest, tried = [page(number) for number in range(12)], []
    random.Random(1).shuffle(harvest)
    for day in range(1, 5):
        tried += due_pages(harvest, now := START + day * DAY)[:3]
        harvest = [one._replace(tried_at=now) if one.id in tried[-3:] else one for one in harvest]
    assert sorted(tried) == list(range(12))
