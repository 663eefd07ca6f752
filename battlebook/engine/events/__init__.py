"""Events, objectives and arrivals. A system takes part by describing itself in `EventRules`."""
