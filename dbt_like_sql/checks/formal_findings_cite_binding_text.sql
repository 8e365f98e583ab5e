-- A formal finding quotes a clause that binds bidders, and not only forms, definitions or quoted policy.
with binding as (
    select citations.claim_id
    from {{ ref('stg_citations') }} as citations
    join {{ ref('tender', 'clauses') }} as clauses using (case_id, chunk_id)
    where case_id = $case_id
        and citations.stance = 'direct'
        and clauses.role in ('requirement', 'qualification', 'scoring', 'contract')
)

select claim_id, points.rule_id
from {{ ref('tender', 'review_points') }} as points
join {{ ref('tender', 'verdicts') }} as verdicts using (case_id, claim_id)
anti join binding using (claim_id)
where case_id = $case_id and verdicts.outcome = 'upheld'
