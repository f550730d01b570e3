"""Tests of the adapter for Stable-Baselines3, beside its own `DummyVecEnv`."""

from contextlib import closing

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

from minoline.sb3 import Sb3VecEnv

NAME = "Minoline/Drops-v0"


def test_it_agrees_with_single_environments():
    options = {"height": 8, "max_episode_steps": 7}
    own, dummy = Sb3VecEnv(NAME, 3, **options), DummyVecEnv([lambda: gymnasium.make(NAME, **options)] * 3)
    with closing(own), closing(dummy):
        assert own.seed(2) == dummy.seed(2)
        assert data_equivalence(own.reset(), dict(dummy.reset()))

        endings = set()
        for actions in np.random.default_rng(1).integers(40, size=(60, 3)):
            observation, rewards, dones, infos = own.step(actions)
            expected = dummy.step(actions)
            assert data_equivalence((observation, rewards, dones), (dict(expected[0]), *expected[1:3]))
            for index in np.flatnonzero(dones):
                assert data_equivalence(infos[index], expected[3][index])
                endings.add(infos[index]["TimeLimit.truncated"])
        assert endings == {False, True}
        assert np.array_equal(own.env_method("action_masks"), dummy.env_method("action_masks"))
        assert np.array_equal(own.get_attr("action_masks", 1)[0](), dummy.get_attr("action_masks", 1)[0]())
        for name in ("action_space", "np_random_seed", "state"):
            assert own.get_attr(name, [2, 0]) == dummy.get_attr(name, [2, 0])

        for envs in (own, dummy):
            envs.set_options([{"game_seed": 7}, {"setup": {"queue": "I"}}, {}])
        assert data_equivalence(own.reset(), dict(dummy.reset()))


def test_ppo_trains_on_it():
    with closing(VecMonitor(Sb3VecEnv(NAME, 8, height=6))) as envs:
        model = PPO("MultiInputPolicy", envs, n_steps=32, n_epochs=1, seed=1).learn(256)
        assert len(model.ep_info_buffer) > 8
