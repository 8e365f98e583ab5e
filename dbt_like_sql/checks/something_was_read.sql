-- At least one source gave text.
select $case_id as case_id, count(*) as sources_without_text
from {{ ref('stg_sources') }}
where workflow = $workflow and case_id = $case_id
having coalesce(sum(characters), 0) = 0
