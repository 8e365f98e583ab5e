"""A brief's files, and its way into the outbox."""

import json
from datetime import datetime
from pathlib import Path

from jarvis_assets.fx.brief import Brief, brief_document
from jarvis_assets.fx.brief_records import BriefDelivery
from jarvis_assets.fx.digest import brief_message
from jarvis_assets.reporting.charts import chart_png
from jarvis_assets.reporting.render import to_html, to_markdown, to_pdf
from jarvis_assets.store.fx.countdowns import Countdowns
from jarvis_assets.store.fx.market import Market
from resources.cases.publishing import released_files
from resources.cases.register import Case
from resources.home.layout import Home
from resources.messaging.delivery.post import Post
from resources.profile_store.bills import billed_people
from resources.profile_store.recipients import find_recipient, subscribers


def write_files(brief: Brief, folder: Path) -> None:
    """Both languages, since each subscriber has their own."""
    for report in brief.reports:
        document = json.dumps(brief_document(brief, report.language), ensure_ascii=False, indent=2, default=str)
        for suffix, text in (("md", to_markdown(report)), ("html", to_html(report)), ("json", document)):
            (folder / f"{report.kind}.{suffix}").write_text(text, encoding="utf-8")
        (folder / f"{report.kind}.pdf").write_bytes(to_pdf(report))
        for block in report.blocks:
            if block.chart:
                (folder / f"chart.{report.language}.png").write_bytes(chart_png(block.chart, report.language))


def send_brief(home: Home, case: Case, brief: Brief, now: datetime) -> BriefDelivery:
    post, preset, files = Post.load(home), brief.dossier.preset, released_files(home, case)
    with post.store.transaction() as connection:
        recipients = subscribers(connection, preset.name, with_owner=preset.own)
        billed = billed_people(connection)
    countdowns = Countdowns(Market.open(home), post.store, preset, now)
    messages = {
        each: brief_message(brief, each, files, countdowns.of(each.user_id) if each.user_id in billed else None)
        for each in recipients
    }
    with post.store.transaction() as connection:
        # Someone may have erased their profile meanwhile.
        remaining = (each for each in recipients if find_recipient(connection, each.user_id))
        queued = sum(post.queue(connection, each, messages[each], now) for each in remaining)
    return BriefDelivery(case_id=case.case_id, queued=queued, **post.deliver(now))
