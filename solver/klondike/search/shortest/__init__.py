"""Short and shortest solutions. docs/solutions.md has the argument for each pruning and for the bound."""
