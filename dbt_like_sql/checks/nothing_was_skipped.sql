-- No page, picture or file that may hold text went unread.
select source_name, locator, reason
from {{ ref('stg_gaps') }}
where workflow = $workflow and case_id = $case_id and material
