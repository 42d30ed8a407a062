"""Find a dark place, and face it. Try it: lightseeker learn --task hide_in_the_shade.py"""

from lightseeker.tasks import Task


class HideInTheShade(Task):
    AIM = "hide in the shade"

    def reward(self, step):
        return -sum(step.next_reading) / len(step.next_reading)
