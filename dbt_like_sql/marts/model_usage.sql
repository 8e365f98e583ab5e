-- One row per case, stage, role and model: calls, tokens and estimated cost. Cost is null where no price is set.
select
    workflow, case_id, stage, role, model,
    count(*) filter (outcome != 'cached') as calls,
    count(*) filter (outcome = 'cached') as cached,
    count(*) filter (outcome in ('failed', 'invalid')) as wasted,
    sum(input_tokens) as input_tokens,
    sum(output_tokens) as output_tokens,
    sum(cost_usd) as cost_usd
from {{ ref('stg_model_calls') }}
group by workflow, case_id, stage, role, model
