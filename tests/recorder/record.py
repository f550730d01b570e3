#!/usr/bin/env python3
"""Records what a release of Minoline answers, for tests/binary/transcripts to hold later builds to.

    python3 tests/recorder/record.py PATH/TO/minoline NEW_FOLDER

The new folder gets `transcripts/`, and the saves (`phases/`) and recordings (`unfinished/`) that
they open. transcript.py describes the format.

A new recording need not play the same games as a stored one. To check the stored ones against a release:

    MINOLINE_BINARY=PATH/TO/minoline cargo test --test binary transcripts
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import matches
import phases
import services
import solo
from transcript import Release

RULE_SETS = ["modern", "jetris", "gerbtris", "classic"]
RULE_SETS_WITH_MATCHES = ["modern", "jetris", "gerbtris"]
MODES = ["endless", "marathon", "sprint", "ultra", "dig", "practice"]


def record_rule_set(release: Release, rules: str) -> None:
    has_matches = rules in RULE_SETS_WITH_MATCHES
    for mode in MODES:
        solo.record(release, rules, mode)
    if has_matches:
        matches.record_both_seats(release, rules)
        matches.record_two_connections(release, rules)
        matches.record_top_out(release, rules)
    phases.write_saves(release, rules, has_matches=has_matches)
    phases.record(release, rules)
    services.write_unfinished(release, rules)


def main() -> None:
    parser = argparse.ArgumentParser(description="Record transcripts of a release of Minoline.")
    parser.add_argument("binary", type=Path, help="the release's `minoline`")
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists, and fixtures are never overwritten; name a new folder")
    for name in ["transcripts", "phases", "unfinished"]:
        (arguments.folder / name).mkdir(parents=True)

    release = Release(arguments.binary.resolve(), arguments.folder)
    with ProcessPoolExecutor(len(RULE_SETS)) as pool:
        jobs = [pool.submit(record_rule_set, release, rules) for rules in RULE_SETS]
        for job in jobs:
            job.result()
    services.record_stored_games(release)
    services.record_connections(release)
    services.record_limits(release)
    services.record_bad_lines(release)


if __name__ == "__main__":
    main()
