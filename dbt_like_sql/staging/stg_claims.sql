-- One row per review point, insight or finding.
{{ united('claims', 'case_id, claim_id, statement, citations, bases, missing') }}
