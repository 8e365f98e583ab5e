-- Each insight says what published evidence would overturn it, without waiting for the future.
select claim_id, falsification_path
from {{ ref('research', 'verdicts') }}
where case_id = $case_id and (trim(falsification_path) = '' or regexp_matches(falsification_path, $future, 'i'))
