"""Events, refusals and state, put into the table's language."""
