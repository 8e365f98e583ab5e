"""The list of sources in APA style. Code writes it from what was read, so no reference can be invented."""

from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.research.policy import Words
from jarvis_assets.research.records import ResearchSource
from jarvis_assets.research.report.dossier import Dossier, stored


def reference_blocks(dossier: Dossier, cited: set[str]) -> list[Block]:
    sources = dossier.evidence.sources
    blocks = []
    for source in sorted((each for each in sources if each.source_id in cited), key=_author_and_date):
        reprints = sum(each.origin == source.source_id for each in sources) - 1
        blocks.append(
            Block(
                kind=BlockKind.REFERENCE,
                text=_entry(source, reprints, dossier.words),
                url=source.url,
                source_ids=(source.source_id,),
                bases=(stored(title=source.title, tier=source.tier, reprints=reprints),),
            )
        )
    return blocks


def _author_and_date(source: ResearchSource) -> tuple[str, str]:
    return (source.publisher or source.title).casefold(), str(source.published_at or "")


def _entry(source: ResearchSource, reprints: int, words: Words) -> str:
    day = source.published_at
    months = words("reference.months").split()
    dated = (
        words("reference.date", year=day.year, month=months[day.month - 1], day=day.day)
        if day
        else words("reference.undated")
    )
    title = source.title.rstrip(".。")
    # With no author, APA moves the title to the front.
    head = f"{source.publisher.rstrip('.')}. ({dated}). {title}." if source.publisher else f"{title}. ({dated})."
    remarks = [words(f"tier.{source.tier}")]
    remarks += [source.name] * (not source.url and source.name != source.title)
    remarks += [words("reference.reprints", count=reprints)] * bool(reprints)
    return f"{head} [{words('marks.clauses').join(remarks)}]"
