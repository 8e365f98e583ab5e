"""Objections to the findings, and the verdicts that follow."""

from collections.abc import Iterator, Sequence
from itertools import product

from jarvis_assets.core.bundles import bundle_of, outcome_of, standing_challenge
from jarvis_assets.core.records import Challenge, Stance, Verdict
from jarvis_assets.fx.brief_records import Finding
from jarvis_assets.fx.dossier import Dossier
from jarvis_assets.fx.policy import advice_in, data_digest, policy
from jarvis_assets.fx.specialists.policy_signal import is_overtaken

OPPOSING = "opposing_driver"


def opposing_pairs(findings: Sequence[Finding]) -> list[tuple[Finding, Finding]]:
    """One that goes with a rise and one that goes with a fall, sharing a category or an entity."""
    rising, falling = ([each for each in findings if each.direction == sign] for sign in (1, -1))
    return [
        (up, down)
        for up, down in product(rising, falling)
        if up.category == down.category or not set(up.entities).isdisjoint(down.entities)
    ]


def challenge_findings(dossier: Dossier, findings: Sequence[Finding]) -> list[Challenge]:
    challenges = [each for finding in findings if not finding.missing for each in _own_faults(dossier, finding)]
    # What has been knocked down opposes nothing.
    fallen = {challenge.claim_id for challenge in challenges if challenge.fatal}
    for pair in opposing_pairs([finding for finding in findings if finding.claim_id not in fallen]):
        for finding, other in (pair, pair[::-1]):
            citation = other.citations[0].model_copy(update={"stance": Stance.CONFLICTING})
            objection = f"This points the other way: {other.statement}"
            challenges.append(standing_challenge(finding, OPPOSING, objection, citations=(citation,)))
    return list({challenge.challenge_id: challenge for challenge in challenges}.values())


def judge_findings(findings: Sequence[Finding], challenges: Sequence[Challenge]) -> list[Verdict]:
    verdicts = []
    for finding in findings:
        bundle, bar = bundle_of(finding, challenges), policy().routing.upheld_bar
        objections = [each.objection for each in bundle.fatal_challenges or bundle.open_challenges]
        reasons = objections[:1] or [f"Not available: {each}" for each in bundle.missing]
        unopposed = "Cited and unopposed." if finding.confidence >= bar else "Its source is too weak to stand alone."
        verdicts.append(
            Verdict(
                case_id=finding.case_id,
                claim_id=finding.claim_id,
                outcome=outcome_of(bundle, finding.confidence, bar),
                reason=reasons[0] if reasons else unopposed,
                strength=finding.confidence,
                data_digest=data_digest(),
            )
        )
    return verdicts


def _own_faults(dossier: Dossier, finding: Finding) -> Iterator[Challenge]:
    sources = [dossier.source[source_id] for source_id in finding.source_ids]
    texts = (finding.statement, finding.statement_zh, *(source.name for source in sources))
    if phrase := next(filter(None, map(advice_in, texts)), None):
        objection = f"“{phrase}” is advice or a forecast, not a fact."
        yield standing_challenge(finding, "advice_or_forecast", objection, fatal=True)
    if finding.off_topic:
        by = finding.model or "rule"
        yield standing_challenge(finding, "relevance", "It does not bear on the topic.", fatal=True, raised_by=by)
    for reading in dossier.readings:
        if reading.overdue and reading.chunk_id == finding.citations[0].chunk_id:
            objection = f"The newest value is that of {reading.observed_on}."
            yield standing_challenge(finding, "stale_data", objection, fatal=reading.role == "driver")
        if any(is_overtaken(source, reading) for source in sources):
            later = dossier.whole(reading.chunk_id).model_copy(update={"stance": Stance.REBUTTING})
            objection = f"The bank changed its rate again, from {reading.observed_on}."
            yield standing_challenge(finding, "superseded", objection, citations=(later,), fatal=True)
