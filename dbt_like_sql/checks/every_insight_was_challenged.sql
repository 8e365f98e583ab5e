-- Each insight faced at least one graded challenge.
select claim_id, statement
from {{ ref('stg_claims') }}
anti join {{ ref('stg_challenges') }} using (workflow, case_id, claim_id)
where workflow = $workflow and case_id = $case_id
