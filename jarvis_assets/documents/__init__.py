"""Files in, verbatim and located text out."""
