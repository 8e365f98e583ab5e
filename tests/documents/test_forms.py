"""Tick boxes, lists and blanks that somebody has filled in."""

from pathlib import Path

import pytest

from tests.documents.samples import Sheet, material, read, saved, texts

FILLED_IN = ["虚构项目不接受联合体。", "☑是☐否"]


def rtf(folder, box):
    def field(code, form):
        return r"{\field{\*\fldinst {" + code + "}" + form + r"}{\fldrslt}}"

    choice = field("FORMDROPDOWN", r"{\*\formfield{\fftype2\ffres25\ffdefres1{\*\ffl 接受}{\*\ffl 不接受}}}")
    ticked = field("FORMCHECKBOX", r"{\*\formfield{\fftype1\ffres1\ffdefres0}}")
    content = r"{\rtf1\ansi " + rf"虚构项目{choice}联合体。\par {ticked}是{field('FORMCHECKBOX', box)}否\par}}"
    return saved(folder, "a.rtf", "".join(sign if sign.isascii() else rf"\u{ord(sign)}?" for sign in content))


@pytest.mark.parametrize("kind", ["doc", "odt"])
def test_a_word_processors_fields_show_what_was_chosen(kind):
    """Saved by LibreOffice."""
    document = read(Path(__file__).with_name(f"form-fields.{kind}"))
    assert (texts(document), document.gaps) == (FILLED_IN, ())


def test_in_rtf_a_box_that_has_lost_its_state_is_unticked_and_a_gap(tmp_path):
    whole = read(rtf(tmp_path, r"{\*\formfield{\fftype1\ffres25}}"))
    assert (texts(whole), whole.gaps) == (FILLED_IN, ())
    lost = read(rtf(tmp_path, ""))
    assert (texts(lost), len(material(lost))) == (FILLED_IN, 1)


def test_a_web_form_shows_its_values_and_not_its_other_options(tmp_path):
    page = (
        "<html><p>虚构项目<select><option>接受<option selected>不接受</select>联合体。"
        '<p>保证金<input value="5"><input type="hidden" value="15">%，<select><option>现金<option>保函</select>'
    )
    assert texts(read(saved(tmp_path, "a.html", page))) == [FILLED_IN[0], "保证金5%，现金"]


def test_a_pdfs_fields_are_read_where_they_stand(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.write(100, "保证金为_____%。")
    sheet.acroForm.textfield(name="bond", value="15", x=108, y=696, width=28, height=15)
    for left, label, checked in [(60, "是", True), (88, "否", False)]:
        sheet.acroForm.checkbox(name=f"box{left}", checked=checked, x=left, y=598, size=12)
        sheet.write(200, label, left=left + 13)
    sheet.save()
    assert [text.replace(" ", "") for text in texts(read(path))] == ["保证金为15%。", FILLED_IN[1]]


def test_a_field_of_several_lines_stays_in_its_cell(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.ruled(100, [60, 160, 400], ["项", "内容"], ["质保", "\n"])
    place = {"x": 165, "y": 630, "width": 230, "height": 38}
    sheet.acroForm.textfield(name="terms", value="Three years\nOn site", fieldFlags="multiline", **place)
    sheet.save()
    assert texts(read(path))[1] == "质保 | Three years\nOn site"
