"""The table's own rows: finding heats, selecting entries of the ledger, and their statistics."""
