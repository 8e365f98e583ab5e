-- One row per source that a case read or tried to read.
{{ united('sources', 'case_id, source_id, name, digest, format, characters, pages, url, publisher, tier, published_at, gaps') }}
