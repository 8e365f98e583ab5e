"""Admits a file or a page as a source: with its tier and date, if it is about the subject and not from the future."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time

from jarvis_assets.core.ids import content_id, digest_of
from jarvis_assets.core.records import Gap
from jarvis_assets.core.text import plain
from jarvis_assets.financials.merging import known_by
from jarvis_assets.research.evidence import WORKFLOW, item_of
from jarvis_assets.research.policy import Words, policy
from jarvis_assets.research.publishers import (
    ANNOUNCEMENT,
    FILING,
    GENERAL_MEDIA,
    VENDOR,
    dateline,
    fingerprint,
    is_reprint,
    tier_of_site,
)
from jarvis_assets.research.records import Plan, ResearchSource, SubjectKind
from jarvis_assets.research.shelf import Item, Shelf, names_match
from jarvis_assets.research.templates import mentions
from jarvis_assets.retrieval.terms import simplified
from resources.net.addresses import host_of
from resources.sources.filings.names import short_name
from resources.sources.search.records import Hit

UPLOAD = "upload"
_LONGEST_ARTICLE = 60_000


@dataclass
class Intake:
    plan: Plan
    shelf: Shelf
    today: date
    sources: list[ResearchSource] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each a kind and its detail."""
    names: set[str] = field(default_factory=set)
    """What else the subject is called."""
    handed_in_on: date | None = None
    """The day of the uploads, if that was not today."""
    _prints: dict[str, frozenset[int]] = field(default_factory=dict)

    @property
    def originals(self) -> list[ResearchSource]:
        return [source for source in self.sources if source.characters and source.origin == source.source_id]

    def add_uploads(self) -> None:
        items, faults = self.shelf.readable_uploads()
        timely = []
        for item in items:
            if self._too_late(item, self._date_of(item)):
                self.notes.append(("after_as_of", item.document.name))
            elif self._may_be_later(item):
                self.notes.append(("undated_left_out", item.document.name))
            else:
                timely.append(item)
        for item in timely:
            about = self._filer(item, timely) if item.is_filing else self.plan.subject
            tier = item.tier or (ANNOUNCEMENT if item.is_filing else GENERAL_MEDIA)
            hit = Hit(self._title(item), "", UPLOAD, self._date_of(item), self._publisher(item, about))
            self._add(item, hit, about, tier, item.is_filing)
        for name, fault in faults.items():
            self._add_unread(name, fault.removeprefix(f"{name}: "))

    def add_filing(self, hit: Hit, content: bytes, about: str) -> None:
        """Raises InputError if it cannot be read."""
        if not self._is_held(content):
            item = self.shelf.item(self._free_name(f"{about} {hit.title}", about), self.shelf.keep(content))
            dated = Hit(hit.title, hit.url, hit.found_by, hit.published or item.filing.filed, hit.publisher)
            self._add(item, dated, about, ANNOUNCEMENT if hit.kind == "announcement" else FILING, is_filing=True)

    def add_pdf(self, hit: Hit, content: bytes, *, with_figures: bool) -> None:
        """Raises InputError if it cannot be read."""
        if self._is_held(content):
            return
        item = self.shelf.item(self._free_name(hit.title or host_of(hit.url)), self.shelf.keep(content))
        own = item.is_filing and any(names_match(name, item.filing) for name in {self.plan.subject, *self.names})
        published = max(filter(None, (hit.published, self._date_of(item))), default=None)
        site = tier_of_site(hit.url)
        # Anyone can host a file that calls itself an annual report.
        tier = site if site == FILING else max(item.tier or site, ANNOUNCEMENT)
        publisher = self._publisher(item, self.plan.subject) if own else host_of(hit.url)
        found = Hit(self._title(item) if own else hit.title, hit.url, hit.found_by, published, publisher)
        if not self._too_late(item, published) and self._is_usable(found, item.text, known=own):
            self._add(item, found, self.plan.subject, tier, own and with_figures)

    def add_article(self, hit: Hit, about: str | None = None) -> None:
        text = hit.text[:_LONGEST_ARTICLE].encode("utf-8", "replace").decode().replace("\r", "").strip()
        if not text or not self._is_usable(hit, text, known=about is not None):
            return
        site = tier_of_site(hit.url, hit.publisher)
        publisher = hit.publisher or host_of(hit.url) or hit.found_by
        name = self._free_name(hit.title or publisher)
        item = self.shelf.item(name, self.shelf.keep(text.encode()), prose=True)
        found = Hit(hit.title or publisher, hit.url, hit.found_by, hit.published, publisher, kind=hit.kind)
        self._add(item, found, about or self.plan.subject, min(site, VENDOR) if hit.kind == "data" else site, False)

    def _is_usable(self, hit: Hit, text: str, *, known: bool) -> bool:
        # For a past date, a page that does not say when it appeared may well be from after it.
        if hit.published > self.plan.as_of if hit.published else self.plan.as_of < self.today:
            self.notes.append(("left_out_by_date", ""))
            return False
        if not known and not self._speaks_of_subject(text):
            self.notes.append(("off_subject", ""))
            return False
        return True

    def _speaks_of_subject(self, text: str) -> bool:
        """Judged by the text alone: a search engine's title can belong to another page than its link."""
        text = simplified(text[:_LONGEST_ARTICLE]).lower()
        subject = self.plan.subject.lower()
        if self.plan.kind == SubjectKind.INDUSTRY:
            core = (
                re.sub(r"^(?:中国|全球|国内)", "", re.sub(policy().patterns["industry"], "", subject)).strip()
                or subject
            )
            return all(mentions(text, word.removesuffix("s")) for word in simplified(core).split())
        return any(mentions(text, short_name(simplified(name))) for name in {subject, *self.names} if short_name(name))

    def _too_late(self, item: Item, published: date | None) -> bool:
        """A filing that bears no date counts from the last day on which it could lawfully have come out."""
        if published is None and item.is_filing and self.plan.as_of < self.today:
            published = known_by(item.filing)
        return published is not None and published > self.plan.as_of

    def _may_be_later(self, upload: Item) -> bool:
        """Nothing dates it but the day on which it was handed in."""
        dated = self._date_of(upload) or (upload.is_filing and known_by(upload.filing))
        return not dated and self.plan.as_of < (self.handed_in_on or self.today)

    def _date_of(self, item: Item) -> date | None:
        if item.is_filing and item.filing.period_end:
            return item.filing.filed
        return dateline(item.text, self.today)

    def _filer(self, item: Item, uploads: Sequence[Item]) -> str:
        plan, filing = self.plan, item.filing
        is_company = plan.kind == SubjectKind.COMPANY
        # A stock code or a file's name is no way to call a company in a sentence.
        is_ticker = plan.subject.isascii() and plan.subject.upper() in filing.aliases
        is_name = not is_ticker and not re.search(r"\d{4}", plan.subject)
        if is_company and (not item.names_its_company or (is_name and names_match(plan.subject, filing))):
            return plan.subject
        known = [*plan.peers, *(source.about for source in self.sources if source.is_filing)]
        name = next((name for name in known if names_match(name, filing)), filing.company)
        on_cover = mentions(item.text[:12_000].lower(), plan.subject)
        if is_company and not on_cover and not any(names_match(plan.subject, each.filing) for each in uploads):
            self.notes.append(("other_name", name))
        return name

    def _publisher(self, item: Item, about: str) -> str:
        if not item.is_filing:
            return ""
        return item.filing.company if item.names_its_company else about

    def _title(self, item: Item) -> str:
        filing, words = item.filing, Words(self.plan.language)
        if item.document.format == "facts":
            return words("source.facts")
        if item.tier != FILING or not filing.period_end:
            return item.document.name
        return words("source.annual" if filing.months == 12 else "source.interim", end=filing.period_end)

    def _add(self, item: Item, hit: Hit, about: str, tier: int, is_filing: bool) -> None:
        document = item.document
        source_id = content_id(WORKFLOW, self.plan.case_id, document.name, document.digest)
        source = ResearchSource(
            case_id=self.plan.case_id,
            source_id=source_id,
            name=document.name,
            digest=document.digest,
            format=document.format,
            characters=len(item.text),
            pages=document.page_count if document.format == "pdf" else None,
            url=hit.url if hit.url.lower().startswith(("http://", "https://")) else None,
            publisher=hit.publisher or None,
            tier=tier,
            published_at=datetime.combine(hit.published, time(), UTC) if hit.published else None,
            gaps=tuple(_gap(source_id, gap.locator, gap.reason) for gap in document.gaps),
            title=hit.title,
            about=about,
            # Two years' reports share most of their words, and are no reprints for that.
            origin=source_id if is_filing or hit.kind == "data" else self._origin(source_id, item.text),
            found_by=hit.found_by,
            is_filing=is_filing,
        )
        self.sources.append(source)

    def _origin(self, source_id: str, text: str) -> str:
        own = fingerprint(text)
        for source in self.originals:
            if source.source_id not in self._prints:
                self._prints[source.source_id] = fingerprint(item_of(source, self.shelf).text)
            if is_reprint(own, self._prints[source.source_id]):
                return source.source_id
        return source_id

    def _add_unread(self, name: str, reason: str) -> None:
        digest = digest_of(self.shelf.uploads[name].read_bytes())
        source_id = content_id(WORKFLOW, self.plan.case_id, name, digest)
        self.sources.append(
            ResearchSource(
                case_id=self.plan.case_id,
                source_id=source_id,
                name=name,
                digest=digest,
                format="unread",
                characters=0,
                gaps=(_gap(source_id, Words(self.plan.language)("source.whole_file"), reason),),
                title=name,
                about=self.plan.subject,
                origin=source_id,
                found_by=UPLOAD,
            )
        )

    def _is_held(self, content: bytes) -> bool:
        digest = digest_of(content)
        return any(source.digest == digest for source in self.sources)

    def _free_name(self, wanted: str, company: str = "") -> str:
        name = " ".join(wanted.split())[:120]
        if company and plain(wanted).count(plain(company)) > 1:
            name = name.removeprefix(company).strip()
        taken = {*self.shelf.uploads, *(source.name for source in self.sources)}
        return next(each for each in (name, *(f"{name} ({n})" for n in range(2, len(taken) + 3))) if each not in taken)


def _gap(source_id: str, locator: str, reason: str) -> Gap:
    return Gap(gap_id=content_id(source_id, locator, reason), locator=locator, reason=reason)
