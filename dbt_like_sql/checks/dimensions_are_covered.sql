-- Each dimension of the plan has an insight.
with covered as (
    select dimension as key from {{ ref('research', 'insights') }} where case_id = $case_id
    union
    select dimension from {{ ref('research', 'followup_insights') }} where case_id = $case_id
)

select planned.key, planned.title
from (select unnest(dimensions, recursive := true) from {{ ref('research', 'plans') }} where case_id = $case_id) as planned
anti join covered using (key)
