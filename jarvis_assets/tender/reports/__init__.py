"""What the officer takes away: reports, the workbook, JSON and their own files marked up."""
