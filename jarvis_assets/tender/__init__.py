"""Review of Chinese government-procurement tenders, as plain functions over plain records."""
