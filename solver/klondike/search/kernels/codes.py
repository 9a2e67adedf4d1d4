"""Every answer that one part of the search gives to another."""

from klondike.model import verdict

Code = int

# A position's status. Each but the first two may stand in the table.
UNDECIDED = verdict.UNDECIDED  # it has yet to be looked up
NEW = 3  # it was looked up, and nothing is known
OPEN = 4  # it is on the path, or waits on a position that is
ABANDONED = 5  # it was left unfinished at a restart
LOST, WON = verdict.LOST, verdict.WON

# Why a kernel returns to Python. After any but the last, it can be called again to go on.
PAUSED = 6  # the budget of positions is spent
TABLE_FULL = 7
STACK_FULL = 8
FINISHED = 9  # every deal has its answer
