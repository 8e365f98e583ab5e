"""A report as a Word file with named styles, so that it can be edited and put on letterhead.

The parts are filled from templates: python-docx's object model takes several times as long for the same file.
"""

from io import BytesIO

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.parser import parse_xml
from docx.oxml.shape import CT_Inline
from docx.package import Package
from docx.parts.document import DocumentPart
from docx.shared import Twips
from lxml import etree

from jarvis_assets.reporting.blocks import Chart, Report
from jarvis_assets.reporting.charts import chart_png
from jarvis_assets.reporting.layout import printable
from jarvis_assets.reporting.templates import fill_template

_PAGE_WIDTH_TWIPS = 9306
_LONGEST_PROPERTY = 255
_SIDE_PARTS = {
    "styles": (CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    "numbering": (CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    "settings": (CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
    "footer": (CONTENT_TYPE.WML_FOOTER, RELATIONSHIP_TYPE.FOOTER),
}


def write_word(report: Report) -> bytes:
    package = Package()
    root = parse_xml('<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>')
    main = DocumentPart(PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, root, package)
    package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    for name, (content_type, relationship) in _SIDE_PARTS.items():
        xml = fill_template(f"word/{name}.xml", report=report).encode("utf-8")
        main.load_rel(relationship, Part(PackURI(f"/word/{name}.xml"), content_type, xml, package), name)

    def relate_link(link: str) -> str:
        return main.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)

    def picture(chart: Chart, number: int) -> str:
        relationship, image = main.get_or_add_image(BytesIO(chart_png(chart, report.language)))
        size = image.scaled_dimensions(Twips(_PAGE_WIDTH_TWIPS), None)
        return etree.tostring(CT_Inline.new_pic_inline(number, relationship, "chart.png", *size), encoding="unicode")

    values = {"report": report, "page_width": _PAGE_WIDTH_TWIPS, "relate_link": relate_link, "picture": picture}
    root.extend(parse_xml(fill_template("word/document.xml", **values)))
    package.core_properties.title = printable(report.title)[:_LONGEST_PROPERTY]
    package.core_properties.last_modified_by = "Jarvis"
    content = BytesIO()
    package.save(content)
    return content.getvalue()
