"""Which languages a crawl reads, and the fetching of each one's data when it first turns up."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace

from semcrawl.errors import InputError
from semcrawl.language_codes import ENGLISH, find_language, standard_code
from semcrawl.records import LanguageData, Page, Response, is_local
from semcrawl.storage.database import Database
from semcrawl.storage.readers.languages import LanguageReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.threads import ThreadPool
from semcrawl.topic.compile.cache import CompiledTopic, has_embedding_model
from semcrawl.workers.interface import Workers

ANY = "any"


def parse_languages(given: Sequence[str]) -> tuple[str, ...]:
    """Codes, from tags or English names, which commas may separate."""
    codes = []
    for words in (part.strip() for each in given for part in each.split(",") if part.strip()):
        if not (code := ANY if words.lower() == ANY else find_language(words)):
            raise InputError(
                f"--language takes a code such as es or a name such as Spanish, not {words!r}."
            )
        codes.append(code)
    return tuple(dict.fromkeys(codes))


class LanguageGate:
    """Workers that read the crawl's languages, and pass over the pages in any other.

    Workers fetch nothing. They hand back a page in a language that they weren't told of, and if
    the crawl reads that, it goes to them again once the data is here.
    """

    def __init__(
        self, workers: Workers, db: Database, topic: CompiledTopic, chosen: Sequence[str]
    ) -> None:
        self._workers, self._urls, self._stored = workers, UrlReader(db), LanguageReader(db)
        self._topic, self._limit = topic, set(chosen or topic.only_languages)
        self._usual = {*topic.languages, *map(standard_code, self._stored.of_seeds())}
        self._ready: Mapping[str, LanguageData] = {}
        self._fetching = ThreadPool(1)
        # A page that shows no language is read in the topic's first, so that can't wait.
        for language in filter(self.reads, dict.fromkeys([ENGLISH, topic.languages[0]])):
            self._prepare(language)

    @property
    def size(self) -> int:
        return self._workers.size

    def reads(self, language: str) -> bool:
        return ANY in self._limit or standard_code(language) in (self._limit or self._usual)

    def submit(self, response: Response) -> Future[Page]:
        known = self._urls.find(response.url)
        is_seed = is_local(response.url) or bool(known and not known.depth)
        answer: Future[Page] = Future()
        self._analyse(response, is_seed, answer)
        return answer

    def misjudged(self) -> list[int]:
        """The stored pages that were passed over and would now be read, or the reverse."""
        read, passed_over = self._stored.counts()
        now_read = [each for each in passed_over if self.reads(each) and self._can_judge(each)]
        now_unread = [each for each in read if each and not self.reads(each)]
        return self._stored.pages_in(now_unread, now_read)

    def close(self) -> None:
        self._fetching.close()
        self._workers.close()

    def _analyse(self, response: Response, is_seed: bool, answer: Future[Page]) -> None:
        ready = self._ready

        def again(language: str) -> None:
            try:
                self._prepare(language)
                self._analyse(response, is_seed, answer)
            except BaseException as error:
                answer.set_exception(error)

        def analysed(done: Future[Page]) -> None:
            if error := done.exception():
                answer.set_exception(error)
                return
            page = done.result()
            language = standard_code(page.document.language)
            if language and language not in ready and not page.document.flaw:
                if is_seed:
                    self._usual.add(language)
                if self.reads(language):
                    self._fetching.submit(again, language)
                    return
            answer.set_result(page)

        self._workers.submit(replace(response, languages=ready)).add_done_callback(analysed)

    def _prepare(self, language: str) -> LanguageData:
        data = LanguageData()
        if language != ENGLISH and has_embedding_model():
            from semcrawl.language.multilingual.data import fetch_language

            data = fetch_language(language)
        self._ready = {**self._ready, language: data}
        return data

    def _can_judge(self, language: str) -> bool:
        language = standard_code(language)
        return self._prepare(language).model or language in (ENGLISH, *self._topic.languages)
