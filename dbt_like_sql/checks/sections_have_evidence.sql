-- Each section that the preset asks for has a chunk in its context pack.
select section
from (select unnest($sections::text[]) as section)
anti join (select section from {{ ref('fx', 'context_packs') }} where case_id = $case_id and chosen) using (section)
