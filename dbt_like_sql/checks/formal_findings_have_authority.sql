-- A formal finding names at least one article of law.
select claim_id, points.rule_id
from {{ ref('tender', 'review_points') }} as points
join {{ ref('tender', 'verdicts') }} as verdicts using (case_id, claim_id)
where case_id = $case_id and verdicts.outcome = 'upheld' and len(points.authorities) = 0
