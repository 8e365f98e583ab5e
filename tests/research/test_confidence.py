from datetime import UTC, date, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.records import Challenge, Citation, EvidenceChunk, Outcome, Severity, Stance
from jarvis_assets.research.confidence import Scales, weight_of
from jarvis_assets.research.records import Angle, Insight, ResearchSource

AS_OF = date(2025, 7, 1)
tiers, ages = st.integers(1, 7), st.none() | st.integers(-10, 5000)
evidence = st.lists(st.tuples(tiers, ages, st.sampled_from(Stance)), min_size=1, max_size=6)
challenges = st.builds(
    lambda angle, severity, fatal: Challenge(
        case_id="c",
        challenge_id="x",
        claim_id="i",
        dimension=angle,
        raised_by="rule",
        objection="",
        severity=severity,
        stands=fatal or severity in (Severity.MEDIUM, Severity.HIGH),
        fatal=fatal,
    ),
    st.sampled_from(Angle),
    st.sampled_from(Severity),
    st.booleans(),
)


def source(name, tier, age, origin=None):
    published = None if age is None else datetime(2025, 7, 1, tzinfo=UTC) - timedelta(days=age)
    described = {"name": name, "title": name, "publisher": name, "about": "A", "found_by": "upload", "digest": name}
    return ResearchSource(
        case_id="c",
        source_id=name,
        format="web",
        characters=9,
        tier=tier,
        published_at=published,
        origin=origin or name,
        **described,
    )


def judge(cited, raised=(), reprint_tier=None, missing=()):
    sources = [source(str(number), tier, age) for number, (tier, age, _) in enumerate(cited)]
    citations = [Citation(chunk_id=str(number), start=0, end=9, stance=each[2]) for number, each in enumerate(cited)]
    if reprint_tier:
        sources.append(source("reprint", reprint_tier, 0, origin="0"))
        citations += [citations[0], citations[0].model_copy(update={"chunk_id": "reprint"})]
    chunks = [
        EvidenceChunk(
            case_id="c",
            chunk_id=s.name,
            source_id=s.name,
            file="f",
            position=0,
            text=f"passage {s.origin}",
            locator="1",
        )
        for s in sources
    ]
    described = {"topic": "t", "dimension": "d", "company": "A", "headline": "", "reasoning": "", "data_as_of": None}
    insight = Insight(case_id="c", claim_id="i", statement="s", citations=citations, missing=missing, **described)
    return Scales.of(sources, chunks, AS_OF).judge(insight, (), raised)


@given(evidence, st.lists(challenges, max_size=4), challenges, tiers, ages)
def test_a_refutation_never_raises_confidence(cited, raised, another, tier, age):
    before = judge(cited, raised)[1]
    assert 0 <= judge(cited, [*raised, another])[1] <= before < 1
    assert judge([*cited, (tier, age, Stance.CONFLICTING)], raised)[1] <= before


@given(evidence, st.lists(challenges, max_size=3), tiers)
def test_a_reprint_or_a_duplicate_changes_nothing(cited, raised, tier):
    assert judge(cited, raised * 2, reprint_tier=tier) == judge(cited, raised)


@given(evidence, tiers, ages)
def test_independent_support_never_lowers_confidence(cited, tier, age):
    assert judge([*cited, (tier, age, Stance.SUPPORTING)])[1] >= judge(cited)[1]


@given(evidence, st.lists(challenges, max_size=3), st.sampled_from([(), ("the note",)]))
def test_overturned_and_untestable_insights_stay_low(cited, raised, missing):
    outcome, confidence = judge(cited, raised, missing=missing)
    assert confidence <= {Outcome.REFUTED: 0.2, Outcome.UNDETERMINED: 0.29}.get(outcome, 1)


@given(tiers, st.integers(0, 20_000))
def test_an_undated_item_never_outweighs_a_dated_filing(tier, age):
    assert weight_of(source("a", tier, None), AS_OF) <= weight_of(source("b", 1, age), AS_OF)


def test_a_filing_of_any_age_holds_and_one_article_does_not():
    assert judge([(1, 5000, Stance.DIRECT)])[0] == Outcome.UPHELD
    assert judge([(5, 0, Stance.DIRECT)])[0] == Outcome.CONTESTED
