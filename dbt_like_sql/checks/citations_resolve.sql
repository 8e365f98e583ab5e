-- Each citation is a span that lies within one of the case's chunks.
select citations.claim_id, citations.chunk_id, citations.span_start, citations.span_end
from {{ ref('stg_citations') }} as citations
left join {{ ref('stg_chunks') }} as chunks using (workflow, case_id, chunk_id)
where citations.workflow = $workflow
    and citations.case_id = $case_id
    and (
        chunks.text is null
        or citations.span_start < 0
        or citations.span_start >= citations.span_end
        or citations.span_end > length(chunks.text)
    )
