-- One row per request to a model, or reply taken from the cache.
{{ united('model_calls', 'case_id, stage, role, model, outcome, input_tokens, output_tokens, cost_usd') }}
