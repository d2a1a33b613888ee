"""Made-up documents about a few subjects, for models to learn from. The same number gives the same words."""

import random

from tests.factories import make_resource

WORDS = {
    "Milling": "bandsaw blade log carriage kerf moisture drying stack board plank edger sawdust flitch",
    "Pests": "larva gallery quarantine infestation insecticide trap moth woodpecker dieback parasitoid swarm",
    "Furniture": "joinery dovetail chair varnish drawer cabinet bench veneer chisel upholstery tenon",
    "Games": "dungeon quest player level wizard goblin joystick multiplayer boss potion console",
}
COMMON = "city people report project local street spring market office county festival bridge"
PAST_THE_GATE = "It is about urban wood, lumber and white ash."


def writing(subject, number=0):
    chance = random.Random(f"{subject} {number}")
    words = chance.choices(WORDS[subject].split(), k=25) + chance.choices(COMMON.split(), k=15)
    return f"{' and '.join(chance.sample(words, len(words))).capitalize()}. {PAST_THE_GATE}"


def make_find(topic, subject, number=0, **fields):
    return make_resource(topic, f"Page {number}", text=writing(subject, number), **fields)


def make_verdicts(topic, each=6):
    """Approvals in each category, and as many rejections of pages about games. Six are enough to be trusted."""
    for number in range(100, 100 + each):
        for name in ("Milling", "Pests", "Furniture"):
            make_find(topic, name, number, status="approved", categories=[name], edited_fields=["primary_category"])
    for number in range(100, 100 + 3 * each):
        make_find(topic, "Games", number, status="rejected")
