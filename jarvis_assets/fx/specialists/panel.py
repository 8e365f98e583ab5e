"""Runs a preset's specialists side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from jarvis_assets.core.asking import Asker
from jarvis_assets.fx.brief_records import Finding
from jarvis_assets.fx.dossier import Dossier
from jarvis_assets.fx.specialists.drivers import macro_findings, market_findings
from jarvis_assets.fx.specialists.news import news_findings
from jarvis_assets.fx.specialists.policy_signal import policy_findings
from jarvis_assets.fx.specialists.rate import rate_findings
from jarvis_assets.fx.specialists.risk import risk_findings


def consult(dossier: Dossier, asker: Asker | None = None) -> list[Finding]:
    specialists: dict[str, Callable[[Dossier], list[Finding]]] = {
        "fx": rate_findings,
        "policy_signal": policy_findings,
        "macro": macro_findings,
        "market_drivers": market_findings,
        "news": partial(news_findings, asker=asker),
        "risk": risk_findings,
    }
    chosen = [specialist for name, specialist in specialists.items() if name in dossier.preset.specialists]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda specialist: specialist(dossier), chosen)
        return list({finding.claim_id: finding for findings in answers for finding in findings}.values())
