"""Gathers a case's sources. A query holds the subject's name and the plan's words, and nothing from an upload."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING

from jarvis_assets.core.errors import InputError
from jarvis_assets.research.intake import Intake
from jarvis_assets.research.policy import Words, policy
from jarvis_assets.research.publishers import tier_of_site
from jarvis_assets.research.records import Market, ResearchSource, SubjectKind
from resources.errors import ResourceError
from resources.net.addresses import host_of
from resources.sources.search.records import Hit, Listing, Query
from resources.sources.search.replies import day_of
from resources.wording.failures import message_of
from resources.wording.messages import Message, lines

if TYPE_CHECKING:
    from resources.net.http import Reply
    from resources.sources.collectors import Collectors

_LARGEST_PAGE_BYTES = 3_000_000


@dataclass
class Collector:
    intake: Intake
    outside: "Collectors"
    queries: list[str] = field(default_factory=list)
    _tried: set[str] = field(default_factory=set)

    @property
    def can_search(self) -> bool:
        return self.outside.can_search(self.intake.plan.language)

    def collect(self) -> list[ResearchSource]:
        """Raises InputError if there is no evidence at all."""
        intake, plan = self.intake, self.intake.plan
        words = Words(plan.language)
        intake.add_uploads()
        self._from_registries()
        self.search((each.query for each in plan.dimensions), with_figures=True)
        # Thin collection widens every search, as a strategy card does from the start.
        wider = [each for each in plan.dimensions if each.thorough or self._is_thin()]
        self.search((words("query.wider", title=each.title) for each in wider), with_figures=True)
        intake.notes += [("service_failed", failure) for failure in self.outside.failures]
        if not intake.originals:
            raise InputError(self._nothing_found())
        if not self.can_search:
            intake.notes.append(("offline" if self.outside.offline else "no_search", ""))
        if self._is_thin():
            intake.notes.append(("thin", ""))
        return intake.sources

    def search(self, topics: Iterable[str], *, with_figures: bool = False) -> list[ResearchSource]:
        """The sources that these searches added."""
        plan, known = self.intake.plan, len(self.intake.sources)
        self._tried |= {source.url for source in self.intake.sources if source.url}
        for topic in topics:
            text = f"{plan.subject} {topic}"
            if text in self.queries or not self.can_search:
                continue
            self.queries.append(text)
            hits = self.outside.search(Query(text, plan.as_of, plan.language, plan.ticker))
            # Of a text and its reprints, the first one taken counts as the original.
            for hit in sorted(hits, key=lambda hit: (tier_of_site(hit.url, hit.publisher), hit.published or date.max)):
                if (hit.url or hit.text) not in self._tried and len(self._tried) < self._most_pages(with_figures):
                    self._tried.add(hit.url or hit.text)
                    self._take(hit, with_figures)
        return self.intake.sources[known:]

    def _most_pages(self, first_collection: bool) -> int:
        """Follow-up searches have an allowance of their own, which the first collection cannot use up."""
        return policy().collection.most_pages * (1 if first_collection else 2)

    def _from_registries(self) -> None:
        plan, intake = self.intake.plan, self.intake
        if plan.kind == SubjectKind.COMPANY and plan.market != Market.PRIVATE:
            if listing := self.outside.find(plan.ticker or plan.subject):
                intake.names |= {listing.name}
                about = next(
                    (s.about for s in intake.sources if s.is_filing and s.about not in plan.peers), plan.subject
                )
                self._take_filings(listing, about, plan.history_years)
            elif not self.outside.offline and not any(source.is_filing for source in intake.sources):
                intake.notes.append(("not_listed", ""))
        for peer in plan.peers:
            if any(source.about == peer for source in intake.sources):
                continue
            if listing := self.outside.find(peer):
                self._take_filings(listing, peer, years=2, only_annual=True)
            else:
                intake.notes.append(("peer_missing", peer if plan.made_by in ("rule", "user") else ""))

    def _take_filings(self, listing: Listing, about: str, years: int, *, only_annual: bool = False) -> None:
        hits = self.outside.filings(listing, self.intake.plan.as_of, years)
        for hit in ([hit for hit in hits if hit.kind == "facts"] or hits[:1]) if only_annual else hits:
            if hit.whole:
                self.intake.add_article(hit, about)
                continue
            try:
                self.intake.add_filing(hit, self.outside.download(hit).content, about)
            except (ResourceError, InputError) as error:
                self.intake.notes.append(
                    ("filing_unread", Message("text.about", name=hit.title, message=message_of(error)))
                )

    def _take(self, hit: Hit, with_figures: bool) -> None:
        looks_like_pdf = hit.url.lower().partition("?")[0].endswith(".pdf")
        if (hit.whole and not looks_like_pdf) or (hit.published and hit.published > self.intake.plan.as_of):
            self.intake.add_article(hit)
            return
        try:
            download = self.outside.download(hit)
            if b"%PDF-" in download.content[:1024]:
                self.intake.add_pdf(replace(hit, url=download.url), download.content, with_figures=with_figures)
            else:
                self.intake.add_article(_read_page(hit, download))
        except (ResourceError, InputError):
            # An excerpt is cut and joined by the search service, so it is no stand-in for the page.
            self.intake.notes.append(("page_unread", host_of(hit.url)))

    def _is_thin(self) -> bool:
        originals = self.intake.originals
        if self.intake.plan.kind == SubjectKind.COMPANY and any(source.is_filing for source in originals):
            return False
        return len({source.publisher or source.name for source in originals}) < policy().collection.enough_origins

    def _nothing_found(self) -> Message:
        intake, said = self.intake, self._what_to_supply()
        causes = [*intake.shelf.readable_uploads()[1].values()]
        for kind, detail in intake.notes:
            if kind in ("after_as_of", "undated_left_out"):
                causes.append(Message(f"research.{kind}", name=detail, as_of=intake.plan.as_of))
            elif isinstance(detail, Message):
                causes.append(detail)
        nothing = Message("research.no_evidence", said=said, subject=intake.plan.subject)
        return Message("text.as_said", said=said, meaning=lines([*causes, nothing]))

    def _what_to_supply(self) -> str:
        intake, plan = self.intake, self.intake.plan
        words = Words(plan.language)
        unread = [f"{source.name}: {gap.reason}." for source in intake.sources for gap in source.gaps]
        causes = ("after_as_of", "undated_left_out", "service_failed", "filing_unread")
        noted = [
            words(f"note.{kind}", detail=d, as_of=plan.as_of, count=1) for kind, d in intake.notes if kind in causes
        ]
        how = words("supply.offline" if self.outside.offline else "supply.online")
        return words.sentences(*unread, *noted, words(f"supply.{plan.kind}", subject=plan.subject), how)


def _read_page(hit: Hit, download: "Reply") -> Hit:
    """The page's own title, date and address replace the search engine's, which may be another page's."""
    import trafilatura

    page = trafilatura.bare_extraction(
        download.content[:_LARGEST_PAGE_BYTES],
        with_metadata=True,
        include_comments=False,
        date_extraction_params={"extensive_search": False, "original_date": False},
    )
    text, title, dated = (getattr(page, name, None) for name in ("text", "title", "date"))
    if not text:
        raise InputError("the page holds no article")
    published = max(filter(None, (hit.published, day_of(dated))), default=None)
    publisher = hit.publisher if host_of(download.url) == host_of(hit.url) else ""
    return Hit(title or hit.title, download.url, hit.found_by, published, publisher, text)
