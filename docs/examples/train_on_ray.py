#!/usr/bin/env python3
"""Trains as train.py does, with the trials spread over the workers of a Ray cluster, one engine each."""

from typing import Any

import numpy as np
import ray
import train
from ray import cloudpickle


class Worker(train.Trials):
    def node(self) -> str:
        return str(ray.get_runtime_context().get_node_id())


def main() -> None:
    parser = train.flags(__doc__)
    parser.add_argument("--address", default="auto", help="that of the cluster's head")
    given = parser.parse_args()

    # The other nodes have Minoline, but not this folder.
    cloudpickle.register_pickle_by_value(train)  # type: ignore[no-untyped-call]
    ray.init(given.address)
    cores = min(int(ray.cluster_resources()["CPU"]), train.CANDIDATES)
    shares = np.array_split(np.arange(train.CANDIDATES), cores)
    workers: list[Any] = [ray.remote(num_cpus=1)(Worker).remote(len(share), threads=1) for share in shares]
    nodes = set(ray.get([worker.node.remote() for worker in workers]))
    print(f"{len(workers)} workers on {len(nodes)} nodes", flush=True)

    def lines_a_game(agents: train.Floats, seed: int) -> train.Floats:
        parts = [worker.lines_a_game.remote(agents[share], seed) for worker, share in zip(workers, shares, strict=True)]
        return np.concatenate(ray.get(parts))

    train.perform(train.train(lines_a_game, given.generations, given.picture), given.play_seconds)


if __name__ == "__main__":
    main()
