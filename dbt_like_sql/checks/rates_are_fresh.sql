-- Each watched pair has a rate that is not overdue. A weekend or a publisher's holiday makes none overdue.
select watched.pair, max(quotes.observed_on) as last_observed_on
from (select unnest($pairs::text[]) as pair) as watched
left join {{ ref('fx', 'rate_quotes') }} as quotes
    on quotes.pair = watched.pair and quotes.quarantined is null and quotes.published_at <= $as_of
where not list_contains($on_time::text[], watched.pair)
group by watched.pair
