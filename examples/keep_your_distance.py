"""Face the lamp, and come only so near. Try it: lightseeker learn --task keep_your_distance.py"""

from lightseeker.tasks import Task


class KeepYourDistance(Task):
    AIM = "keep its distance from the lamp"

    def reward(self, step):
        ahead = step.next_reading[len(step.next_reading) // 2]
        return -abs(ahead - 30)  # the light is 30 at one distance only
