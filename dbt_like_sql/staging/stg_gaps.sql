-- One row per page, picture or file that was not read.
select workflow, case_id, source_id, name as source_name, gap.gap_id, gap.locator, gap.reason, gap.material
from (select workflow, case_id, source_id, name, unnest(gaps) as gap from {{ ref('stg_sources') }})
