-- Each chunk has an id of its own, text, a locator and a source that the case read.
select chunks.chunk_id, chunks.file, chunks.locator
from {{ ref('stg_chunks') }} as chunks
left join {{ ref('stg_sources') }} as sources using (workflow, case_id, source_id)
where chunks.workflow = $workflow and chunks.case_id = $case_id
qualify count(*) over (partition by chunks.chunk_id) > 1
    or chunks.text = ''
    or trim(chunks.locator) = ''
    or sources.name is null
