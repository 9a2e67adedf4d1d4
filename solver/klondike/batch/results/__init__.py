"""What a run measures (``subject``), its ``records``, their ``tally``, and the file that ``store`` keeps."""
