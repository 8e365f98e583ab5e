-- One row per objection raised against a claim.
{{ united('falsification_records', 'case_id, challenge_id, claim_id, dimension, raised_by, objection, severity, stands, fatal, citations') }}
