<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts {% if layout.is_chinese(report.language) %}w:hint="eastAsia" {% endif %}w:ascii="Calibri" w:hAnsi="Calibri" w:eastAsia="宋体" w:cs="Calibri"/>
      <w:color w:val="{{ layout.INK }}"/><w:sz w:val="21"/><w:lang w:val="en-GB" w:eastAsia="zh-CN"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:after="90" w:line="310" w:lineRule="auto"/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:after="280"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/><w:b/><w:color w:val="{{ layout.ACCENT }}"/><w:sz w:val="38"/></w:rPr>
  </w:style>
  {% for size, before in ((27, 320), (23, 240), (21, 160)) %}
  <w:style w:type="paragraph" w:styleId="Heading{{ loop.index }}">
    <w:name w:val="heading {{ loop.index }}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepNext/>
      {% if loop.first %}<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="2" w:color="{{ layout.RULE }}"/></w:pBdr>{% endif %}
      <w:spacing w:before="{{ before }}" w:after="120"/><w:outlineLvl w:val="{{ loop.index0 }}"/>
    </w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/><w:b/><w:color w:val="{{ layout.ACCENT }}"/><w:sz w:val="{{ size }}"/></w:rPr>
  </w:style>
  {% endfor %}
  {% for tone, ink in layout.TONE_INK.items() %}
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Callout-{{ tone }}">
    <w:name w:val="Callout {{ tone }}"/><w:basedOn w:val="Normal"/>
    <w:pPr>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="6" w:color="{{ layout.TONE_SHADE[tone] }}"/>
        <w:left w:val="single" w:sz="24" w:space="8" w:color="{{ ink }}"/>
        <w:bottom w:val="single" w:sz="4" w:space="6" w:color="{{ layout.TONE_SHADE[tone] }}"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="{{ layout.TONE_SHADE[tone] }}"/>
      <w:spacing w:before="160" w:after="180"/><w:ind w:left="200"/>
    </w:pPr>
  </w:style>
  {% endfor %}
  <w:style w:type="paragraph" w:styleId="Quote">
    <w:name w:val="Quote"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="{{ layout.RULE }}"/></w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="{{ layout.SHADE }}"/><w:spacing w:after="120"/><w:ind w:left="200"/>
    </w:pPr>
    <w:rPr><w:sz w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet">
    <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:after="50"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Caption">
    <w:name w:val="caption"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:keepNext/><w:spacing w:before="120" w:after="60"/></w:pPr><w:rPr><w:b/><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Note">
    <w:name w:val="Note"/><w:basedOn w:val="Normal"/>
    <w:rPr><w:color w:val="{{ layout.MUTED }}"/><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Bibliography">
    <w:name w:val="Bibliography"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:after="40"/><w:ind w:left="480" w:hanging="480"/></w:pPr><w:rPr><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Cell">
    <w:name w:val="Cell"/><w:basedOn w:val="Normal"/>
    <w:pPr><w:spacing w:before="50" w:after="50" w:line="260" w:lineRule="auto"/></w:pPr><w:rPr><w:sz w:val="18"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Footer">
    <w:name w:val="footer"/><w:basedOn w:val="Note"/><w:pPr><w:jc w:val="center"/></w:pPr>
  </w:style>
</w:styles>
