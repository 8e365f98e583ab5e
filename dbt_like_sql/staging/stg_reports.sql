-- One row per drafted report.
{{ united('reports', 'case_id, kind, title, language, conclusion, blocks') }}
