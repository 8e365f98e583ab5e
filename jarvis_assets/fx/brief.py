"""A judged brief, and the JSON that scripts read it by."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property

from jarvis_assets.core.records import Decision, Verdict
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.alerts import usual_change_pct
from jarvis_assets.fx.brief_records import Finding, PackChoice, Reading
from jarvis_assets.fx.conflicts import opposing_pairs
from jarvis_assets.fx.dossier import Dossier, label_of, statement_of
from jarvis_assets.fx.specialists.legs import SUBJECT as LEGS
from jarvis_assets.fx.supervisor import SECTIONS, shown_in, standing
from jarvis_assets.fx.wording import exact, listed, name_of, say
from jarvis_assets.reporting.blocks import Report

_MARKET_SPECIALISTS = {"market_drivers", "news"}
_TRADING_DAYS_A_WEEK = 5


@dataclass(frozen=True)
class Brief:
    dossier: Dossier
    findings: Sequence[Finding]
    verdicts: Sequence[Verdict]
    packs: Sequence[PackChoice]
    reports: Sequence[Report] = ()
    dismissals: Mapping[str, Decision] = field(default_factory=dict)

    @cached_property
    def dismissed(self) -> list[Finding]:
        """A gap stays whatever is decided, since the data is missing all the same."""
        return [finding for finding in self.findings if finding.claim_id in self.dismissals and not finding.missing]

    @cached_property
    def kept(self) -> list[Finding]:
        return [finding for finding in self.findings if finding not in self.dismissed]

    @cached_property
    def alive(self) -> list[Finding]:
        return standing(self.kept, self.verdicts)

    def report(self, language: str) -> Report:
        return next(report for report in self.reports if report.language == language)

    @cached_property
    def sections(self) -> dict[str, list[Finding]]:
        return {section: shown_in(section, self.alive, self.packs) for section in SECTIONS}

    @cached_property
    def opposed(self) -> list[Finding]:
        """Each shown finding that another opposes, with its best opponent if the packs left all of those out."""
        shown = [*self.sections["macro"], *self.sections["news"]]
        pairs = opposing_pairs(self.alive)
        named = []
        for finding in shown:
            if opponents := [other for pair in pairs if finding in pair for other in pair if other != finding]:
                named += [finding, max(opponents, key=lambda other: (other in shown, other.importance))]
        return list({finding.claim_id: finding for finding in named}.values())

    @property
    def disagreement(self) -> Text | None:
        if not self.opposed:
            return None
        sides = {sign: [each for each in self.opposed if each.direction == sign] for sign in (1, -1)}
        kinds = [{each.specialist in _MARKET_SPECIALISTS for each in side} for side in sides.values()]
        apart = kinds[0].isdisjoint(kinds[1])
        text = say("conflict.policy_and_markets" if apart else "conflict.mixed")
        for sign, side in sides.items():
            labels = list(dict.fromkeys(label_of(each) for each in side))
            text += say("conflict.side", heading=self.dossier.preset.heading_for(sign), labels=listed(labels))
        return text

    @cached_property
    def is_quiet(self) -> bool:
        return is_quiet(self.dossier, self.alive)

    @property
    def legs(self) -> Finding | None:
        return next((each for each in self.alive if each.subject == LEGS), None)

    @property
    def gaps(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.missing]

    @property
    def outage(self) -> Text | None:
        sources = self.dossier.sources_as("unreachable")
        if any(source.name == "offline" for source in sources):
            return say("gap.offline")
        if any(source.name == "all" for source in sources):
            return say("gap.all_down")
        names = dict.fromkeys(name_of("source", source.name.split()[0]) for source in sources)
        return say("gap.unreachable", names=listed(list(names))) if names else None


def is_quiet(dossier: Dossier, standing: Sequence[Finding]) -> bool:
    """Whether the day has so little to tell that its brief is three lines: a current rate that moved less than usual
    over the day and the week, no doubt about it, and no fresh event.
    """
    rate, thresholds = dossier.rate, dossier.preset.thresholds
    if rate is None or rate.overdue or rate.prior_volatility_20d_pct is None or dossier.readings_as("quarantined"):
        return False
    day, week = rate.change_pct(1), rate.change_pct(7)
    limit = thresholds.quiet_sigmas * usual_change_pct(rate.prior_volatility_20d_pct)
    if day is None or week is None or abs(day) >= limit or abs(week) >= limit * math.sqrt(_TRADING_DAYS_A_WEEK):
        return False
    since = dossier.as_of - timedelta(hours=dossier.preset.windows.news_hours)
    # The RBA's table has a row only when its rate changes.
    decided = [each.published_at for each in dossier.sources_as("statement") if each.published_at]
    decided += [each.published_at for each in dossier.readings_as("driver") if each.source == "rba"]
    if any(moment >= since for moment in decided):
        return False
    return not any(
        (source.role == "story" and source.outlets >= thresholds.important_news_outlets)
        or (source.role == "series" and finding.category == "risk")
        for finding in standing
        for source in map(dossier.source.__getitem__, finding.source_ids)
    )


def brief_document(brief: Brief, language: str) -> dict[str, object]:
    dossier, rate = brief.dossier, brief.dossier.rate
    verdicts = {verdict.claim_id: verdict for verdict in brief.verdicts}
    shown = [finding for section, findings in brief.sections.items() if section != "rate" for finding in findings]
    gaps = [*filter(None, [brief.outage]), *map(statement_of, brief.gaps)]
    if rate and rate.overdue:
        gaps.insert(0, say("rate.overdue", age=(dossier.day - rate.observed_on).days))
    return {
        "case": dossier.case_id,
        "preset": dossier.preset.name,
        "date": dossier.day,
        "as_of": dossier.as_of.isoformat(),
        "language": language,
        "summary": brief.report(language).conclusion,
        "rate": rate and _rate(dossier, rate),
        **_movement(rate),
        "quiet": brief.is_quiet,
        "legs": brief.legs and _finding(dossier, brief.legs, verdicts[brief.legs.claim_id], language),
        "other_rates": [_rate(dossier, each) | _movement(each) for each in dossier.readings_as("other_rate")],
        "findings": [_finding(dossier, finding, verdicts[finding.claim_id], language) for finding in shown],
        "dismissed": [{"id": each.claim_id, "note": brief.dismissals[each.claim_id].note} for each in brief.dismissed],
        "disagreement": brief.disagreement and brief.disagreement[language],
        "gaps": [gap[language] for gap in gaps],
    }


def _rate(dossier: Dossier, reading: Reading) -> dict[str, object]:
    base, quote = reading.series.split("/")
    described = reading.model_dump(include={"source", "kind", "observed_on", "overdue"})
    age = (dossier.day - reading.observed_on).days
    return {"base": base, "quote": quote, "value": exact(reading.value), **described, "age_days": age}


def _movement(reading: Reading | None) -> dict[str, object]:
    def rounded(percent: float | None) -> float | None:
        return None if percent is None else round(percent, 4)

    return {
        "change_pct": {f"{days}d": rounded(reading.change_pct(days) if reading else None) for days in (1, 7, 30)},
        "volatility_20d_pct": rounded(reading.volatility_20d_pct if reading else None),
    }


def _finding(dossier: Dossier, finding: Finding, verdict: Verdict, language: str) -> dict[str, object]:
    citations = [
        {
            "source": source.name,
            "url": source.url,
            "published_at": chunk.published_at.isoformat(),
            "quote": citation.quote(chunk),
        }
        for citation in finding.citations
        for chunk in [dossier.chunk[citation.chunk_id]]
        for source in [dossier.source[chunk.source_id]]
    ]
    return {
        "id": finding.claim_id,
        "statement": statement_of(finding)[language],
        **finding.model_dump(include={"specialist", "category", "direction", "confidence", "relation"}),
        "driver": finding.is_driver,
        "outcome": verdict.outcome,
        "citations": citations,
    }
