-- A report mentions a refuted claim only to say that it was overturned.
select blocks.report, blocks.position, claim_id
from (
    select workflow, case_id, report, position, unnest(claim_ids) as claim_id
    from {{ ref('stg_report_blocks') }}
    where workflow = $workflow and case_id = $case_id and asserts
) as blocks
join {{ ref('stg_verdicts') }} as verdicts using (workflow, case_id, claim_id)
where verdicts.outcome = 'refuted'
