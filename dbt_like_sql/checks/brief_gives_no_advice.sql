-- No text of a brief tells the reader what to do, or says where a rate or price will go.
with texts as (
    select report, position, unnest([text] || flatten(rows)) as text
    from {{ ref('stg_report_blocks') }}
    where workflow = $workflow and case_id = $case_id
)

select report, position, regexp_extract(text, $advice, 0, 'i') as phrase
from texts
where regexp_matches(text, $advice, 'i')
