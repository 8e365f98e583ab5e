-- One row per claim's outcome. Where a model's second look led to another verdict, that one stands.
with reached as (
    {{ united('verdicts', 'case_id, claim_id, outcome, reason, strength, data_digest') }}
),

reached_again as (
    {{ united('enhanced_verdicts', 'case_id, claim_id, outcome, reason, strength, data_digest') }}
)

select workflow, case_id, claim_id, outcome, reason, strength, data_digest
from reached
anti join reached_again using (workflow, case_id, claim_id)
union all
select workflow, case_id, claim_id, outcome, reason, strength, data_digest
from reached_again
