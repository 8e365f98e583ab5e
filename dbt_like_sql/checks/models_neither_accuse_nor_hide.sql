-- No point that a model added is upheld, and a model changes a rule's verdict only from upheld to contested.
select claim_id, by_rules.outcome as by_rules, enhanced.outcome as enhanced
from {{ ref('tender', 'enhanced_verdicts') }} as enhanced
left join {{ ref('tender', 'verdicts') }} as by_rules using (case_id, claim_id)
where case_id = $case_id
    and case
        when by_rules.outcome is null then enhanced.outcome = 'upheld'
        when by_rules.outcome = 'upheld' then enhanced.outcome not in ('upheld', 'contested')
        else enhanced.outcome != by_rules.outcome
    end
