-- Each claim has exactly one verdict, and each verdict a claim.
select claim_id, count(claims.statement) as claims, count(verdicts.outcome) as verdicts
from {{ ref('stg_claims') }} as claims
full join {{ ref('stg_verdicts') }} as verdicts using (workflow, case_id, claim_id)
where workflow = $workflow and case_id = $case_id
group by claim_id
having count(claims.statement) != 1 or count(verdicts.outcome) != 1
