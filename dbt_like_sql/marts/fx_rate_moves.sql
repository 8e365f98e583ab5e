-- One row per source, kind, pair and day, with the day's last believed quote. Changes are against the previous day
-- with a quote, and against the last quote on or before 7 and 30 calendar days earlier; a base that is over two weeks
-- older than that is not used. Volatility is the sample deviation of 20 log returns, times the root of 252.
with daily as (
    select source, kind, pair, observed_on, observed_at, published_at, value
    from {{ ref('fx', 'rate_quotes') }}
    where quarantined is null
    qualify row_number() over (partition by source, kind, pair, observed_on order by observed_at desc) = 1
),

based as (
    select
        daily.source, daily.kind, daily.pair, daily.observed_on, daily.observed_at, daily.published_at, daily.value,
        day_ago.observed_on as base_1d_on,
        if(daily.observed_on - day_ago.observed_on <= 15, day_ago.value, null) as base_1d,
        week_ago.observed_on as base_7d_on,
        if(daily.observed_on - week_ago.observed_on <= 21, week_ago.value, null) as base_7d,
        month_ago.observed_on as base_30d_on,
        if(daily.observed_on - month_ago.observed_on <= 44, month_ago.value, null) as base_30d
    from daily
    asof left join daily as day_ago
        on (daily.source = day_ago.source and daily.kind = day_ago.kind and daily.pair = day_ago.pair)
        and daily.observed_on - 1 >= day_ago.observed_on
    asof left join daily as week_ago
        on (daily.source = week_ago.source and daily.kind = week_ago.kind and daily.pair = week_ago.pair)
        and daily.observed_on - 7 >= week_ago.observed_on
    asof left join daily as month_ago
        on (daily.source = month_ago.source and daily.kind = month_ago.kind and daily.pair = month_ago.pair)
        and daily.observed_on - 30 >= month_ago.observed_on
),

measured as (
    select
        source, kind, pair, observed_on, observed_at, published_at, value,
        base_1d_on, base_1d, 100 * (value::double / base_1d::double - 1) as change_1d_pct,
        base_7d_on, base_7d, 100 * (value::double / base_7d::double - 1) as change_7d_pct,
        base_30d_on, base_30d, 100 * (value::double / base_30d::double - 1) as change_30d_pct,
        case when count(base_1d) over twenty_days = 20
            then 100 * sqrt(252) * stddev_samp(ln(value::double / base_1d::double)) over twenty_days
        end as volatility_20d_pct
    from based
    window twenty_days as (partition by source, kind, pair order by observed_on rows 19 preceding)
)

select
    source, kind, pair, observed_on, observed_at, published_at, value,
    base_1d_on, base_1d, change_1d_pct, base_7d_on, base_7d, change_7d_pct, base_30d_on, base_30d, change_30d_pct,
    volatility_20d_pct,
    lag(volatility_20d_pct) over (partition by source, kind, pair order by observed_on) as prior_volatility_20d_pct
from measured
