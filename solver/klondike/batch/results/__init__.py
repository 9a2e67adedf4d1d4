"""What is kept of each deal, its totals, and the results file."""
