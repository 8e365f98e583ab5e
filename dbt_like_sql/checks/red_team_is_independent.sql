-- What a model concluded was challenged by another model.
with proposed as (
    select claim_id, raised_by from {{ ref('research', 'insights') }} where case_id = $case_id
    union all
    select claim_id, raised_by from {{ ref('research', 'followup_insights') }} where case_id = $case_id
)

select proposed.claim_id, proposed.raised_by
from proposed
anti join {{ ref('research', 'rounds') }} as rounds
    on rounds.claim_id = proposed.claim_id and rounds.red_team not in ('', 'rule', proposed.raised_by)
where proposed.raised_by != 'rule'
