-- One row per gate, as it last ran on a case.
{{ united('gate_results', 'case_id, asset, gate, blocking, offending_rows, checked_at') }}
