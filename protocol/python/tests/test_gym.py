"""Tests of the Gymnasium environments, against the real engine."""

import json
import subprocess
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

from minoline.gym import KeysEnv, KeysVectorEnv, PlacementsEnv


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Keys", "Placements"])
@pytest.mark.parametrize("rules", ["modern", "classic"])
def test_check_env(name, rules):
    with gymnasium.make(f"Minoline/{name}-v0", rules=rules) as env:
        check_env(env.unwrapped)


def test_a_key_shows_in_the_observation():
    setup = {"queue": "IT", "board": {"1": "G.........", "0": "GGG....GGG"}}
    with KeysEnv(setup=setup, render_mode="ansi") as env:
        before, _ = env.reset(seed=1)
        assert before["board"][4].tolist() == [0, 0, 0, 2, 2, 2, 2, 0, 0, 0]

        after, reward, terminated, _, info = env.step(env.actions.index("hard_drop"))
        assert reward == 1
        assert not terminated
        assert info["lines"] == 1
        assert after["piece"] == 3  # That is the T.
        assert after["board"][-1].tolist() == [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        assert env.render().endswith("G.........")


def test_the_mask_and_the_piece_limit():
    with PlacementsEnv(piece_limit=2, setup={"queue": "TOI"}, results=True) as env:
        observation, _ = env.reset(seed=1)
        # The T has 34 places on an empty board, and the O that a hold would bring has 9.
        assert observation["action_mask"].sum() == 34 + 9
        assert env.action_masks().sum() == 34 + 9

        illegal = int(np.argmin(observation["action_mask"]))
        *_, info = env.step(illegal)
        assert info["pieces"] == 0

        action = max(env.moves)
        promised_board = env.moves[action]["result"]["board"]
        _, _, terminated, truncated, _ = env.step(action)
        assert not terminated and not truncated
        assert env.state["board"] == promised_board

        _, _, terminated, truncated, _ = env.step(min(env.moves))
        assert truncated and not terminated


def play_sixteen_games(name):
    """Returns how many episodes ended, and the last boards."""
    with closing(gymnasium.make_vec(f"Minoline/{name}-v0", num_envs=16)) as env:
        env.action_space.seed(1)
        observation, _ = env.reset(seed=1)
        was_over = np.zeros(16, bool)
        episodes = 0
        for _ in range(300):
            masks = observation.get("action_mask")
            actions = env.action_space.sample() if masks is None else masks.argmax(axis=1)
            observation, _, terminated, _, info = env.step(actions)
            assert observation in env.observation_space
            assert not info["pieces"][was_over].any()
            was_over = terminated
            episodes += terminated.sum()
    return episodes, observation["board"].tolist()


@pytest.mark.parametrize("name", ["Keys", "Placements"])
def test_a_vector_resets_finished_games_and_repeats_by_its_seed(name):
    episodes, boards = play_sixteen_games(name)
    assert episodes > 16
    assert play_sixteen_games(name) == (episodes, boards)


def test_a_training_run_can_be_watched():
    with KeysEnv() as env:
        env.reset()
        with subprocess.Popen(["minoline", "watch", "--json"], stdout=subprocess.PIPE) as watcher:
            assert json.loads(watcher.stdout.readline())["state"]["player"] == "gymnasium"
            watcher.terminate()


def play_three_games(vectorization_mode):
    """Returns all that the environment showed on the way, apart from the infos."""
    options = {"num_envs": 3, "vectorization_mode": vectorization_mode, "max_episode_steps": 25, "render_mode": "ansi"}
    with closing(gymnasium.make_vec("Minoline/Keys-v0", **options)) as env:
        env.action_space.seed(1)
        observation, _ = env.reset(seed=4)
        shown = [observation]
        for _ in range(60):
            *results, _ = env.step(env.action_space.sample())
            shown.append(results)

        observation, _ = env.reset(seed=[7, 8, 9], options={"reset_mask": np.array([True, False, True])})
        return [*shown, observation, env.render()]


def test_a_vector_plays_as_single_environments_do():
    assert data_equivalence(play_three_games("vector_entry_point"), play_three_games("sync"))


def test_after_ctrl_c_a_step_is_refused_and_a_reset_mends_it(interrupted_at):
    with closing(KeysVectorEnv(8)) as env:
        first, _ = env.reset(seed=1)
        with interrupted_at(11):
            env.reset(seed=2)
        with pytest.raises(ResetNeeded):
            env.step(env.action_space.sample())
        assert data_equivalence(env.reset(seed=1)[0], first)


def test_a_narrow_field_has_a_wall_and_a_finite_queue_runs_out():
    with PlacementsEnv(overrides={"width": 4, "finite_queue": True}, setup={"queue": "OO", "hold": "O"}) as env:
        observation, _ = env.reset()
        endings = []
        for _ in range(3):
            observation, _, terminated, _, _ = env.step(observation["action_mask"].argmax())
            assert observation in env.observation_space
            endings.append(terminated)

        assert endings == [False, False, True]
        assert observation["board"][:, 4:].all()
        assert not observation["next"].any()


@pytest.mark.parametrize("name", ["seed", "clock", "countdown_ms", "step_ms"])
def test_an_option_that_cannot_work_is_refused_by_name(name):
    with pytest.raises(ValueError, match=name):
        KeysEnv(**{name: -1})


def test_an_episode_can_have_a_given_seed_and_leaves_no_unfinished_recording(engine):
    with KeysEnv(record=True) as env:
        env.reset()
        env.reset(options={"game_seed": 7})
        assert env.state["seed"] == 7
        assert engine.request({"type": "unfinished"})["replays"] == []


def test_placements_refuse_time_costs():
    with pytest.raises(ValueError, match="clear_cost_ms"):
        PlacementsEnv(overrides={"clear_cost_ms": 100})
