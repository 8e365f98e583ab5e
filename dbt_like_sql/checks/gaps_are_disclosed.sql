-- Each report discloses everything that was not read.
with disclosed as (
    select report, unnest(gap_ids) as gap_id
    from {{ ref('stg_report_blocks') }}
    where workflow = $workflow and case_id = $case_id
)

select reports.kind as report, gaps.source_name, gaps.locator, gaps.reason
from {{ ref('stg_gaps') }} as gaps
join {{ ref('stg_reports') }} as reports using (workflow, case_id)
anti join disclosed on disclosed.report = reports.kind and disclosed.gap_id = gaps.gap_id
where workflow = $workflow and case_id = $case_id
