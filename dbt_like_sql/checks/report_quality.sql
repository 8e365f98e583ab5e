-- The last draft meets the bar in each scored dimension and, in proportion to those scored, in total.
with last_draft as (
    select dimension, score
    from {{ ref('research', 'draft_scores') }}
    where case_id = $case_id
    qualify round = max(round) over ()
)

select dimension, score from last_draft where score < $each
union all
select 'total', sum(score) from last_draft having sum(score) * count(*) < $total * count(score)
