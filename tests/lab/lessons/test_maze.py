from collections import Counter
from random import Random

import numpy as np
import pytest

from lightseeker.lab.lessons import maze
from lightseeker.lab.lessons.algorithms.value_iteration import value_iteration
from lightseeker.lab.lessons.maze_file import MOST_SIDE, load_maze, parse_maze
from lightseeker.lab.lessons.worlds.grid import GridWorld, intended_path
from lightseeker.lab.lessons.worlds.maze import MAZES, shaped_rules, sparse_rules


def best_values(rules, gamma=0.95):
    return rules.look_ahead(value_iteration(rules, gamma), gamma)


def results(**options):
    learners = maze.run(maze.Options(**options)).data["learners"]
    return {(learner["explorer"], learner["reward"]): learner for learner in learners}


@pytest.mark.parametrize(
    ("name", "steps"), [("rooms", 15), ("detour", 16), ("winding", 30), ("bridge", 6)]
)
def test_value_iteration_agrees_with_the_shortest_way(name, steps):
    grid = load_maze(name)
    assert grid.shortest == steps
    assert best_values(sparse_rules(grid, 0))[grid.start].max() == pytest.approx(
        0.95 ** (steps - 1)
    )


def longest_maze():
    gaps = ["#" * (MOST_SIDE - 1) + ".", "." + "#" * (MOST_SIDE - 1)]
    rows = [gaps[row // 2 % 2] if row % 2 else "." * MOST_SIDE for row in range(MOST_SIDE)]
    return "S" + "\n".join(rows)[1:-1] + "G"


def test_value_iteration_reaches_the_far_end_of_a_maze_at_the_limit():
    grid = parse_maze(longest_maze())
    value = value_iteration(sparse_rules(grid, 0), 0.7)[grid.start]
    assert grid.shortest > 1200
    assert value / 0.7 ** (grid.shortest - 1) == pytest.approx(1)


@pytest.mark.parametrize(("slip", "gamma"), [(0, 0.7), (0.1, 0.7), (0.3, 0.95)])
def test_a_policys_value_is_exact_however_small(slip, gamma):
    grid = parse_maze(longest_maze()) if gamma == 0.7 else load_maze("bridge")
    rules = sparse_rules(grid, slip)
    best = best_values(rules, gamma)
    value = value_iteration(rules, gamma, policy=best.argmax(axis=1).tolist())[grid.start]
    assert value / best[grid.start].max() == pytest.approx(1)


def test_a_goal_too_far_for_any_float_gets_a_message(cli, tmp_path):
    (tmp_path / "long.txt").write_text(longest_maze())
    result = cli("lesson", "maze", "long.txt", "--gamma", 0.7, "--slip", 0.9)
    assert result.status == 1
    assert "Raise --gamma" in result.err


def test_a_slip_goes_sideways_and_never_back():
    world = GridWorld(sparse_rules(parse_maze(".G.\nHS.\n..."), 0.2), Random(0))
    counts = Counter((world.reset(), world.step(0))[1] for _ in range(10_000))
    expected = {(1, 1, True, False): 8000, (3, 0, True, False): 1000, (5, 0, False, False): 1000}
    assert counts == pytest.approx(expected, abs=120)


@pytest.mark.parametrize(("slip", "steps"), [(0, 6), (0.2, 12)])
def test_the_bridge_is_best_only_on_firm_ground(slip, steps):
    rules = sparse_rules(load_maze("bridge"), slip)
    assert len(intended_path(rules, best_values(rules).argmax(axis=1).tolist())) - 1 == steps


@pytest.mark.parametrize("slip", [0, 0.3])
@pytest.mark.parametrize("name", MAZES)
def test_shaping_shifts_all_actions_of_a_cell_alike(name, slip):
    grid = load_maze(name)
    sparse = sparse_rules(grid, slip)
    shift = best_values(shaped_rules(grid, sparse, 0.95)) - best_values(sparse)
    assert np.ptp(shift, axis=1).max() < 1e-9
    assert shift[grid.start, 0] < -0.1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", MAZES)
def test_q_learning_finds_the_policy_of_value_iteration(name, seed):
    learned = results(maze=name, seed=seed, runs=1, steps=8000)
    for learner in ("optimistic", "sparse"), ("optimistic", "shaped"), ("epsilon-greedy", "shaped"):
        assert learned[learner]["share_of_best"] == pytest.approx(1)
    assert all(0 <= learner["share_of_best"] < 1 + 1e-9 for learner in learned.values())


@pytest.mark.parametrize("seed", range(2))
def test_q_learning_comes_near_it_on_slippery_ground(seed):
    learned = results(slip=0.2, seed=seed, runs=1)
    assert learned["epsilon-greedy", "shaped"]["share_of_best"] > 0.95
    assert learned["optimistic", "sparse"]["share_of_best"] > 0.95


def test_a_hint_or_optimism_finds_the_goal_sooner_than_chance():
    first = {name: r["first_arrival"] for name, r in results(steps=5000, runs=10).items()}
    assert first["epsilon-greedy", "shaped"] < first["epsilon-greedy", "sparse"] / 2
    assert first["optimistic", "sparse"] < first["epsilon-greedy", "sparse"]


def test_a_users_file_is_solved_and_its_name_stays_text(cli, tmp_path):
    (tmp_path / "a&b $1$.csv").write_bytes(b"\xef\xbb\xbfs;#;g\r\n;;\r\n#;#;\r\n")
    data = cli("lesson", "maze", "a&b $1$.csv", "--steps", 500, "--json").data
    assert (data["shortest"], data["best_value"]) == (4, pytest.approx(0.95**3))
    assert "a&amp;b $1$.csv" in (tmp_path / data["run"] / "report.html").read_text("utf-8")
