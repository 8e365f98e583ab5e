-- Each file is a procurement document whose chapters were recognised.
select file, file_type, unfamiliar
from {{ ref('tender', 'document_profiles') }}
where case_id = $case_id and (unfamiliar or file_type = 'other')
