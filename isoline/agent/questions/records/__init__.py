"""Reading questions about a table's records. Every word is accounted for, or else the reader asks or declines."""
