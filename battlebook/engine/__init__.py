"""What every rule system stands on: state, the three verbs, scenario models and the compiler."""
