"""Getting the deals decided or played: chunks, workers, pools and clusters."""
