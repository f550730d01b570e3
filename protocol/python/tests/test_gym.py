import json
import subprocess

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from minoline.gym import KeysEnv, PlacementsEnv


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Keys", "Placements"])
@pytest.mark.parametrize("rules", ["modern", "classic"])
def test_check_env(name, rules):
    with gymnasium.make(f"Minoline/{name}-v0", rules=rules) as env:
        check_env(env.unwrapped)


def test_a_key_shows_in_the_observation():
    with KeysEnv(setup={"queue": "IT", "board": {"0": "GGG....GGG", "1": "G........."}}, render_mode="ansi") as env:
        before, _ = env.reset(seed=1)
        assert before["board"][4].tolist() == [0, 0, 0, 2, 2, 2, 2, 0, 0, 0]
        after, reward, terminated, _, info = env.step(env.actions.index("hard_drop"))
        assert (reward, terminated, info["lines"], after["piece"]) == (1, False, 1, 3)
        assert after["board"][-1].tolist() == [1] + [0] * 9
        assert env.render().endswith("G.........")


def test_the_mask_and_the_piece_limit():
    with PlacementsEnv(piece_limit=2, setup={"queue": "TOI"}, results=True) as env:
        observation, _ = env.reset(seed=1)
        assert observation["action_mask"].sum() == env.action_masks().sum() == 34 + 9
        assert env.step(int(np.argmin(observation["action_mask"])))[4]["pieces"] == 0
        action, move = max(env.moves.items())
        assert env.step(action)[2:4] == (False, False)
        assert env.state["board"] == move["result"]["board"]
        assert env.step(min(env.moves))[2:4] == (False, True)


@pytest.mark.parametrize("name", ["Keys", "Placements"])
def test_a_vector_resets_finished_games_and_repeats_by_its_seed(name):
    def run():
        env = gymnasium.make_vec(f"Minoline/{name}-v0", num_envs=16)
        env.action_space.seed(1)
        observation, _ = env.reset(seed=1)
        was_over, episodes = np.zeros(16, bool), 0
        for _ in range(300):
            masks = observation.get("action_mask")
            actions = env.action_space.sample() if masks is None else masks.argmax(axis=1)
            observation, _, terminated, _, info = env.step(actions)
            assert observation in env.observation_space
            assert not info["pieces"][was_over].any()
            was_over, episodes = terminated, episodes + terminated.sum()
        env.close()
        return episodes, observation["board"].tolist()

    first = run()
    assert first[0] > 16 and first == run()


def test_a_training_run_can_be_watched():
    with KeysEnv() as env:
        env.reset()
        with subprocess.Popen(["minoline", "watch", "--json"], stdout=subprocess.PIPE) as watcher:
            assert json.loads(watcher.stdout.readline())["state"]["player"] == "gymnasium"
            watcher.terminate()
