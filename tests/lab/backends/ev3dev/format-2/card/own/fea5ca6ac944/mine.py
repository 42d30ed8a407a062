from lightseeker.agent import DefaultLearner


class Mine(DefaultLearner):
    def reward(self, reading, next_reading):
        return sum(next_reading) - sum(reading)
