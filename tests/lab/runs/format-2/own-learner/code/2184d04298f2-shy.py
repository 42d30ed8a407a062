from lightseeker.agent import DefaultLearner


class Shy(DefaultLearner):
    def reward(self, reading, next_reading):
        return -super().reward(reading, next_reading)
