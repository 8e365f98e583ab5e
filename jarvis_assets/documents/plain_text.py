"""Plain text: a line is a paragraph, and lines parted by tabs are table rows."""

from itertools import groupby

from jarvis_assets.documents.blocks import Block, Paragraph, Table, text_cell


def read_text(text: str) -> list[Block]:
    blocks: list[Block] = []
    for tabular, group in groupby(filter(str.strip, text.splitlines()), lambda line: line.strip().count("\t") > 1):
        lines = list(group)
        if tabular and len(lines) > 1:
            blocks.append(Table([[text_cell(cell) for cell in line.split("\t")] for line in lines]))
        else:
            blocks += [Paragraph(line.strip()) for line in lines]
    return blocks
