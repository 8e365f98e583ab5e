-- Each rate that a brief shows is above zero, and within a factor of two of the brief's own rate and of its last value.
with rates as (
    select role, source, kind, observed_on, value, changes
    from {{ ref('fx', 'readings') }}
    where case_id = $case_id and role in ('rate', 'other_rate')
)

select source, kind, observed_on, value
from rates
where value <= 0
    or value::double / (select any_value(own.value::double) from rates as own where own.role = 'rate') not between 0.5 and 2
    or list_filter(changes, lambda change: change.days = 1)[1].percent not between -50 and 100
