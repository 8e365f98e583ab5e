"""The templates of the HTML page and of Word's XML. Every value put into them is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jarvis_assets.reporting import layout

_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "data"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["printable"] = layout.printable


def fill_template(name: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(name).render(layout=layout, **values)
