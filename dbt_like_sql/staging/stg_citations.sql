-- One row per span that a claim, or a challenge to it, cites.
with cited as (
    select workflow, case_id, claim_id, null as challenge_id, unnest(citations) as citation
    from {{ ref('stg_claims') }}
    union all
    select workflow, case_id, claim_id, challenge_id, unnest(citations) as citation
    from {{ ref('stg_challenges') }}
)

select
    workflow, case_id, claim_id, challenge_id,
    citation.chunk_id, citation.start as span_start, citation."end" as span_end, citation.stance
from cited
