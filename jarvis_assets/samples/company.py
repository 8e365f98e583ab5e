"""A fictional company's annual report, and a twin whose profit rises only through a one-off gain."""

from decimal import Decimal
from pathlib import Path

SUBJECT = "青岚精密"
_TEXT = Path(__file__).with_name("data") / "company.txt"
_SALES = {"pumps": Decimal(780_000_000), "valves": Decimal(420_000_000)}
_EARLIER_MARGINS = {"pumps": Decimal(30), "valves": Decimal(22)}
_EARLIER_COSTS = {"pumps": Decimal(420_000_000), "valves": Decimal(312_000_000)}
_PLANTED_GAIN = Decimal(60_000_000)
_NET_INCOME, _EARLIER_RECURRING = Decimal(136_000_000), Decimal(99_450_000)
_SUBSIDIES, _AFTER_TAX = Decimal(4_000_000), Decimal("0.85")


def company_report(*, one_off_gain: bool = False) -> str:
    """Both report the same profit. In the twin, dearer materials eat the growth and a sale of land hides it."""
    gain = _PLANTED_GAIN if one_off_gain else Decimal(0)
    costs = {"pumps": Decimal(530_400_000) + gain, "valves": Decimal(331_600_000)}
    non_recurring = (_SUBSIDIES + gain) * _AFTER_TAX
    recurring = _NET_INCOME - non_recurring
    amounts = {"cost": sum(costs.values(), Decimal(0)), "non_recurring": non_recurring, "recurring": recurring}
    amounts |= {"tax_effect": _SUBSIDIES + gain - non_recurring}
    amounts["recurring_growth"] = (recurring / _EARLIER_RECURRING - 1) * 100
    for name, cost in costs.items():
        margin = (1 - cost / _SALES[name]) * 100
        amounts |= {f"{name}_cost": cost, f"{name}_margin": margin}
        amounts[f"{name}_cost_growth"] = (cost / _EARLIER_COSTS[name] - 1) * 100
        amounts[f"{name}_margin_change"] = margin - _EARLIER_MARGINS[name]
    lines = _TEXT.read_text(encoding="utf-8").split("\n")
    own, other = ("[twin]", "[clean]") if one_off_gain else ("[clean]", "[twin]")
    text = "\n".join(line.removeprefix(own) for line in lines if not line.startswith(other))
    return text.format(gain=f"{gain:,.2f}", **{name: f"{value:,.2f}" for name, value in amounts.items()}).replace(
        "[page]\n", "\f"
    )


def write_company_report(folder: Path, *, one_off_gain: bool = False) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{SUBJECT}2024年年度报告（虚构）.txt"
    path.write_text(company_report(one_off_gain=one_off_gain), encoding="utf-8")
    return path
