-- A claim is upheld only on a direct citation of its own.
select claim_id, claims.statement
from {{ ref('stg_verdicts') }} as verdicts
join {{ ref('stg_claims') }} as claims using (workflow, case_id, claim_id)
where workflow = $workflow
    and case_id = $case_id
    and verdicts.outcome = 'upheld'
    and not list_contains(list_transform(claims.citations, lambda citation: citation.stance), 'direct')
