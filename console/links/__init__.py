"""Links between the memories of a store: what links where, what is broken, and mending it."""
