-- The newest rates of two sources of one kind, at most a day apart, differ by no more than fixing times explain,
-- and no source's newest rate is in quarantine.
with newest as (
    select source, kind, pair, observed_on, value::double as value, quarantined
    from {{ ref('fx', 'rate_quotes') }}
    where list_contains($pairs::text[], pair) and published_at <= $as_of and observed_at > $as_of - interval 7 days
    qualify row_number() over (partition by source, kind, pair order by observed_at desc) = 1
)

select pair, one.source, one.observed_on, format('{:.2f}% from {}', 100 * (one.value / other.value - 1), other.source) as fault
from newest as one
join newest as other using (pair, kind)
where one.source < other.source
    and one.quarantined is null and other.quarantined is null
    and 100 * abs(one.value / other.value - 1) > ($warn_pct::double[])[1 + abs(one.observed_on - other.observed_on)]
union all
select pair, source, observed_on, quarantined from newest where quarantined is not null
