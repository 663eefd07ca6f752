"""What Story's templates may use."""

from battlebook.systems.story import actions, basics, cues, ending, menus, narration, rewards, rows, state, superiority
from battlebook.systems.story.wording import action_name


def remaining(hero: state.Character) -> tuple[int, int] | None:
    return None if hero.status == state.Status.WITHDRAWN else (hero.hit_points, hero.full_hit_points)


VOCABULARY = {
    "HEALING": state.HEALING,
    "IN_A_FIGHT": state.IN_A_FIGHT,
    "NOBODY": state.NOBODY,
    "NOTHING": actions.NOTHING,
    "QUALIFIERS": rewards.QUALIFIERS,
    "REST": actions.REST,
    "Part": state.Part,
    "Result": state.Result,
    "Status": state.Status,
    "action_name": action_name,
    "award": basics.award,
    "can_act": basics.can_act,
    "conditions": cues.conditions,
    "cost": menus.cost,
    "earned": ending.earned,
    "is_encounter": actions.is_encounter,
    "is_healing": actions.is_healing,
    "is_level": actions.is_level,
    "level_name": cues.level_name,
    "level_named": actions.level_named,
    "offered_at": menus.offered_at,
    "party_total": ending.party_total,
    "patient_of": actions.patient_of,
    "penalty": basics.penalty,
    "reckoning": narration.reckoning,
    "remaining": remaining,
    "round_cues": cues.round_cues,
    "shared_rewards": rewards.shared,
    "slip_of": rewards.slip,
    "spoils": rewards.spoils,
    "status": rows.status,
    "superiority_uses": superiority.on_offer,
    "typed_rewards": rewards.typed,
    "use_name": superiority.use_name,
    "uses_left": menus.uses_left,
    "why_no_help": basics.why_no_help,
}
