-- An insight's confidence rises only in a round that added a supporting passage which it had not cited before,
-- and its verdict is no stronger than its last round.
with rounds as (
    select
        claim_id, round, confidence, citations,
        lag(confidence) over (partition by claim_id order by round) as confidence_before
    from {{ ref('research', 'rounds') }}
    where case_id = $case_id
),

cited as (
    select claim_id, 0 as round, unnest(citations) as citation
    from {{ ref('stg_claims') }}
    where workflow = $workflow and case_id = $case_id
    union all
    select claim_id, round, unnest(citations) from rounds
),

first_cited as (
    select claim_id, min(round) as round
    from cited
    join {{ ref('stg_chunks') }} as chunks on chunks.chunk_id = cited.citation.chunk_id
    where chunks.workflow = $workflow and chunks.case_id = $case_id and citation.stance in ('direct', 'supporting')
    group by claim_id, chunks.chunk_id
)

select claim_id, round, confidence_before, confidence
from rounds
anti join first_cited using (claim_id, round)
where confidence > confidence_before
union all
select claim_id, max(round) + 1, arg_max(confidence, round), any_value(strength)
from rounds
join {{ ref('research', 'verdicts') }} as verdicts using (claim_id)
where verdicts.case_id = $case_id
group by claim_id
having any_value(strength) > arg_max(confidence, round)
