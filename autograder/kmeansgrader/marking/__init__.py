"""The marks that people give, and the totals."""
