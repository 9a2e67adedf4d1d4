"""Exit statuses."""

ANSWERED = 0
NOT_VERIFIED = 1
BAD_INPUT = 2
UNKNOWN_VERDICT = 3
INTERRUPTED = 130
CLOSED_PIPE = 141  # what a shell reports for a program ended by SIGPIPE
