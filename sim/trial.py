"""The rules of one trip to the lamp."""

ARRIVAL_DISTANCE = 0.25
TRIAL_STEPS = 200
