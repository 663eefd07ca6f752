"""What Story's templates may use."""

from battlebook.systems.story import basics, cues, ending, menus, narration, rewards, state, superiority

VOCABULARY = {
    "basics": basics,
    "cues": cues,
    "ending": ending,
    "menus": menus,
    "reckoning": narration.reckoning,
    "rewards": rewards,
    "superiority": superiority,
    "terms": state,
}
