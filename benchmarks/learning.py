"""How fast and how surely the default learner learns, beside what it starts from."""

from common import percent, print_table, seeds_asked_for, shares

LIT_ROOMS = ["curtained", "living-room", "classroom"]
LAMPS = {
    "drawn lamps and bodies": {},
    "a bare 806 lm bulb at the sensors' height": {"lamp": ["bare"], "body": ["standard"]},
}
ONE_SENSOR = {"wiring.sensors": [[2]]}
# Each row's name, the steps at which it is scored, and how its sweep differs from the plain one.
VARIATIONS = [
    ("three sensors", [100, 600], {}),
    ("one sensor", [100, 600], {"changes": ONE_SENSOR}),
    ("motor cables swapped at step 300", [600], {"swap_at": 300}),
    ("actions shuffled, side sensors swapped", [100], {"shuffle": True}),
    ("`random-weights`", [0], {"learners": ["random-weights"]}),
    ("`random-weights`, one sensor", [0], {"learners": ["random-weights"], "changes": ONE_SENSOR}),
    ("`textbook`", [600], {"learners": ["textbook"]}),
]


def rows(seeds, lamp, name, checkpoints, sweep):
    found = shares(
        **sweep | {"changes": lamp | sweep.get("changes", {})},
        rooms=LIT_ROOMS,
        seeds=len(seeds),
        first_seed=seeds[0],
        steps=checkpoints[-1],
        score_at=checkpoints,
    )
    for place, step in enumerate(checkpoints):
        yield [f"{name}, {step} steps", *map(percent, found[place :: len(checkpoints)])]


if __name__ == "__main__":
    seeds = seeds_asked_for(__doc__)
    if len(seeds) == 1:  # the smallest size
        del LIT_ROOMS[1:], VARIATIONS[2:]
    for title, lamp in LAMPS.items():
        table = [row for variation in VARIATIONS for row in rows(seeds, lamp, *variation)]
        print_table(f"Competent, of {len(seeds)} seeds, with {title}", [["", *LIT_ROOMS], *table])
