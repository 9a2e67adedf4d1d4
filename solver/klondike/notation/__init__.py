"""Text to and from boards and moves."""
