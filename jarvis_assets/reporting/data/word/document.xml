{% macro run(text, bold=false, ink=none, highlighted=false, raised=false) %}
{% if text %}
<w:r><w:rPr>
  {%- if bold %}<w:b/>{% endif %}
  {%- if ink %}<w:color w:val="{{ ink }}"/>{% endif %}
  {%- if highlighted %}<w:shd w:val="clear" w:color="auto" w:fill="{{ layout.HIGHLIGHT }}"/>{% endif %}
  {%- if raised %}<w:vertAlign w:val="superscript"/>{% endif %}
</w:rPr>
{% for line in layout.printable(text).split("\n") %}
{% if not loop.first %}<w:br/>{% endif %}<w:t xml:space="preserve">{{ line }}</w:t>
{% endfor %}
</w:r>
{% endif %}
{% endmacro %}

{% macro cited(block, marks) %}
{{ run(layout.bracketed(marks), raised=true) }}
{% set link = layout.link_of(block) %}
{% if link %}{{ run(" ") }}<w:hyperlink r:id="{{ relate_link(link) }}">{{ run(link, ink=layout.ACCENT) }}</w:hyperlink>{% endif %}
{% endmacro %}

{% macro sentence(block, marks, ink=none) %}
{% if block.label %}{{ run(block.label ~ "  ", bold=true, ink=layout.TONE_INK[block.tone]) }}{% endif %}
{{ run(block.text, ink=ink) }}{{ cited(block, marks) }}
{% endmacro %}

{% macro paragraph(style, content, right=false) %}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{% if right %}<w:jc w:val="right"/>{% endif %}</w:pPr>{{ content }}</w:p>
{% endmacro %}

{% macro table(grid, shares, numeric, headed) %}
<w:tbl>
<w:tblPr>
  <w:tblW w:w="{{ page_width }}" w:type="dxa"/>
  <w:tblBorders>
    {% for side in ("top", "bottom", "insideH") %}<w:{{ side }} w:val="single" w:sz="4" w:color="{{ layout.RULE }}"/>{% endfor %}
  </w:tblBorders>
  <w:tblLayout w:type="fixed"/>
  <w:tblCellMar><w:left w:w="90" w:type="dxa"/><w:right w:w="90" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblGrid>{% for share in shares %}<w:gridCol w:w="{{ (share * page_width)|int }}"/>{% endfor %}</w:tblGrid>
{% for row in grid %}
{% set header = headed and loop.first %}
<w:tr>
<w:trPr>{% if row|join|length < 300 %}<w:cantSplit/>{% endif %}{% if header %}<w:tblHeader/>{% endif %}</w:trPr>
{% for cell in row %}
{% set name = loop.first and not headed %}
<w:tc>
<w:tcPr>
  <w:tcW w:w="{{ (shares[loop.index0] * page_width)|int }}" w:type="dxa"/>
  {% if header or name %}<w:shd w:val="clear" w:color="auto" w:fill="{{ layout.ACCENT if header else layout.SHADE }}"/>{% endif %}
</w:tcPr>
{{ paragraph("Cell", run(cell, header, "FFFFFF" if header else layout.MUTED if name else none), numeric[loop.index0]) }}
</w:tc>
{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
<w:p><w:pPr><w:spacing w:after="0" w:line="140" w:lineRule="exact"/></w:pPr></w:p>
{% endmacro %}

<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
            xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
{{ paragraph("Title", run(report.title)) }}
{% for block, marks in layout.numbered_blocks(report) %}
{% if block.kind == "heading" %}
  {{ paragraph("Heading" ~ layout.heading_level(block), sentence(block, marks, layout.TONE_INK[block.tone])) }}
{% elif block.kind == "quote" %}
  {% set before, marked, after = layout.quote_parts(block) %}
  {% set place = run(block.label, ink=layout.MUTED) + cited(block, marks) + run("\n" if block.label or marks else "") %}
  {{ paragraph("Quote", place + run(before) + run(marked, highlighted=true) + run(after)) }}
{% elif block.kind == "reference" %}
  {{ paragraph("Bibliography", run(layout.bracketed(marks) ~ "  ") + sentence(block, ())) }}
{% elif block.kind in ("fields", "table", "chart") %}
  {% if block.text or block.label or marks %}{{ paragraph("Caption", sentence(block, marks)) }}{% endif %}
  {% set grid = layout.grid_of(block) %}
  {% if block.chart %}
    <w:p><w:r><w:drawing>{{ picture(block.chart, loop.index)|safe }}</w:drawing></w:r></w:p>
  {% elif grid and block.kind == "fields" %}
    {{ table(grid, (0.2, 0.8), (false, false), headed=false) }}
  {% elif grid %}
    {{ table(grid, layout.column_shares(grid, 92), layout.numeric_columns(grid), headed=true) }}
  {% endif %}
{% else %}
  {% set styles = {"callout": "Callout-" ~ block.tone, "bullet": "ListBullet", "note": "Note"} %}
  {{ paragraph(styles.get(block.kind, "Normal"), sentence(block, marks)) }}
{% endif %}
{% endfor %}
<w:sectPr>
  <w:footerReference w:type="default" r:id="footer"/>
  <w:pgSz w:w="11906" w:h="16838"/>
  <w:pgMar w:top="1400" w:right="1300" w:bottom="1300" w:left="1300" w:header="700" w:footer="650" w:gutter="0"/>
</w:sectPr>
</w:body>
</w:document>
