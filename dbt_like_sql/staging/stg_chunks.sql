-- One row per verbatim, located piece of evidence.
{{ united('evidence_chunks', 'case_id, chunk_id, source_id, file, position, text, locator, page, from_ocr') }}
