-- No source was published after the moment as of which the case is judged.
select name, published_at
from {{ ref('stg_sources') }}
where workflow = $workflow and case_id = $case_id and published_at > $as_of::timestamptz
