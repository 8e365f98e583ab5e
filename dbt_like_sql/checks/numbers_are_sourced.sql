-- Each number in a report occurs in a chunk that its block cites, in the description of a source, or in a stored
-- fact, authority or formula on which the block or its claims rest.
with blocks as (
    select report, position, text, rows, chart, claim_ids, chunk_ids, bases
    from {{ ref('stg_report_blocks') }}
    where workflow = $workflow and case_id = $case_id
),

spoken_of as (
    select report, position, unnest(claim_ids) as claim_id from blocks
),

cited as (
    select report, position, unnest(chunk_ids) as chunk_id from blocks
    union
    select report, position, chunk_id
    from spoken_of
    join {{ ref('stg_citations') }} using (claim_id)
    where workflow = $workflow and case_id = $case_id
),

-- The report's own text, and everything that may source it. A source's description serves every block.
passages as (
    select
        report, position, true as printed,
        concat_ws(
            ' ', text, array_to_string(flatten(rows), ' '), array_to_string(chart.labels, ' '),
            array_to_string(flatten(list_transform(chart.series, lambda series: series."values")), ' ')
        ) as text
    from blocks
    union all
    select report, position, false, unnest(bases).text from blocks
    union all
    select report, position, false, unnest(bases).text
    from spoken_of
    join {{ ref('stg_claims') }} using (claim_id)
    where workflow = $workflow and case_id = $case_id
    union all
    select report, cited.position, false, concat_ws(' ', text, locator, file, page)
    from cited
    join {{ ref('stg_chunks') }} using (chunk_id)
    where workflow = $workflow and case_id = $case_id
    union all
    select
        null, null, false,
        concat_ws(
            ' ', name, url, publisher, pages, published_at::date,
            array_to_string(list_transform(gaps, lambda gap: gap.locator || ' ' || gap.reason), ' ')
        )
    from {{ ref('stg_sources') }}
    where workflow = $workflow and case_id = $case_id
),

spellings as (
    select
        report, position, printed,
        unnest(regexp_extract_all(
            translate(text, '０１２３４５６７８９．', '0123456789.'), '\d+(?:,\d{3}\b)*(?:\.\d+)?'
        )) as spelling
    from passages
),

-- 1,200.50 and 1200.5 are one number, and so are 07 and 7.
numbers as (
    select distinct
        report, position, printed, spelling,
        ltrim(regexp_replace(replace(spelling, ',', ''), '\.0*$|(\.\d*[1-9])0+$', '\1'), '0') as number
    from spellings
)

select report, position, spelling as number
from (select report, position, spelling, number from numbers where printed)
anti join (select report, position, number from numbers where not printed) using (report, position, number)
anti join (select number from numbers where report is null) using (number)
