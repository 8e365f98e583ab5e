-- Each source's newest believed rate is above zero, and within a factor of two of the pair's others of that week.
with newest as (
    select source, kind, pair, observed_on, value
    from {{ ref('fx', 'rate_quotes') }}
    where quarantined is null and published_at <= $as_of
    qualify row_number() over (partition by source, kind, pair order by observed_at desc) = 1
),

recent as (
    select pair, observed_on, value
    from {{ ref('fx', 'rate_quotes') }}
    where quarantined is null and published_at <= $as_of
    qualify observed_on >= max(observed_on) over (partition by pair) - 7
)

select newest.source, newest.kind, pair, newest.observed_on, newest.value, median(recent.value::double) as usual
from newest
join recent using (pair)
group by newest.source, newest.kind, pair, newest.observed_on, newest.value
having newest.observed_on >= min(recent.observed_on)
    and (newest.value <= 0 or newest.value::double not between usual / 2 and usual * 2)
