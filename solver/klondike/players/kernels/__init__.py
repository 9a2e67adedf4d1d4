"""What the compiled players share, and the two simple ones. Only ``dealer`` holds face-down cards."""
