from jarvis_assets.core.records import EvidenceChunk


def chunk(name, text, source="s", **fields):
    return EvidenceChunk(
        case_id="c", chunk_id=name, source_id=source, file=f"{source}.txt", position=0, text=text, locator="", **fields
    )
