-- One row per released file.
{{ united('report_files', 'case_id, name, bytes, run_id, started_at, released_at') }}
