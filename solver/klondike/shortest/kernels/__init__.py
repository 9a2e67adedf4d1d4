"""The compiled search for short solutions. Unlike the search for a verdict, it counts every move."""
