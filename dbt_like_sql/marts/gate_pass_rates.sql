-- One row per workflow and gate: on how many cases it last passed.
select
    workflow, gate, bool_or(blocking) as blocking,
    count(*) as cases, count(*) filter (offending_rows > 0) as cases_failed,
    avg((offending_rows = 0)::int) as pass_rate
from {{ ref('stg_gate_results') }}
group by workflow, gate
