-- One row per citation of a claim, with its quote, the challenge that made it, and the claim's verdict.
-- A claim without citations has one row.
select
    claims.workflow, claims.case_id, claims.claim_id, claims.statement, claims.missing,
    verdicts.outcome, verdicts.reason, verdicts.strength,
    citations.stance, citations.challenge_id, chunks.file, chunks.locator, chunks.page, chunks.from_ocr,
    chunks.text[citations.span_start + 1:citations.span_end] as quote
from {{ ref('stg_claims') }} as claims
left join {{ ref('stg_verdicts') }} as verdicts using (workflow, case_id, claim_id)
left join {{ ref('stg_citations') }} as citations using (workflow, case_id, claim_id)
left join {{ ref('stg_chunks') }} as chunks using (workflow, case_id, chunk_id)
