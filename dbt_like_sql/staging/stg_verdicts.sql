-- One row per claim's outcome.
{{ united('verdicts', 'case_id, claim_id, outcome, reason, strength, data_digest') }}
