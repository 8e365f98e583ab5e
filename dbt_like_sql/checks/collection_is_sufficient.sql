-- The case holds a company's own filing, or enough sources of separate origin.
select count(distinct coalesce(publisher, name)) as independent_sources
from {{ ref('research', 'sources') }}
where case_id = $case_id and characters > 0 and origin = source_id
having count(*) filter (is_filing) = 0 and count(distinct coalesce(publisher, name)) < $enough_origins
