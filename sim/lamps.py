"""The lamps that people have, as ranges from which a seed draws. The ranges are estimates."""

from random import Random

# Height above the sensors in metres, lumens, the beam's width, and degrees of tilt downward.
LAMPS: dict[str, dict[str, tuple[float, float]]] = {
    "bulb": {"lamp_height": (0.05, 0.15), "lumens": (200, 806)},  # in its holder, or a lantern
    "desk": {
        "lamp_height": (0.05, 0.15),
        "lumens": (300, 500),
        "lamp_beam": (70, 120),
        "lamp_tilt": (10, 45),
    },
    "phone": {
        "lamp_height": (0.0, 0.15),
        "lumens": (40, 100),
        "lamp_beam": (70, 90),
        "lamp_tilt": (-15, 5),
    },
    "table": {"lamp_height": (0.25, 0.7), "lumens": (470, 806)},
    "torch": {"lamp_height": (0.1, 0.1), "lumens": (52.4, 52.4), "lamp_beam": (80, 80)},  # 30 cd
    "bare": {"lumens": (806, 806)},
}
PLAIN = {"lamp_height": 0.0, "lamp_beam": None, "lamp_tilt": 0.0, "lamp_ripple": 0.0}
USUAL_LAMPS = ("bulb", "desk", "phone")
# Cheap or dimmed LEDs on the mains flicker.
ON_MAINS, RIPPLING_SHARE, RIPPLES = ("bulb", "desk", "table"), 1 / 3, (0.2, 0.5)


def draw_lamp(kind: str, seed: int) -> dict[str, float | None]:
    """The room's keys for this seed's lamp of that kind."""
    dice = Random(f"{kind} {seed}")
    keys: dict[str, float | None] = dict(PLAIN)
    keys |= {key: round(dice.uniform(*span), 3) for key, span in LAMPS[kind].items()}
    if kind in ON_MAINS and dice.random() < RIPPLING_SHARE:
        keys["lamp_ripple"] = round(dice.uniform(*RIPPLES), 2)
    return keys
