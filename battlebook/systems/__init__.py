"""One folder for each rule system. Each exports `SYSTEM` and imports no other."""
