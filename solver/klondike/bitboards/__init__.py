"""Sets of cards, reach in the stock, slots and safe cards, as bits. It knows no search."""
