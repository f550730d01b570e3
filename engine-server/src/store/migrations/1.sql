-- A row for each player of a game that has ended. AUTOINCREMENT keeps an id from being used again.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    standing TEXT NOT NULL,
    owner TEXT NOT NULL,
    rules TEXT NOT NULL,
    mode TEXT NOT NULL,
    length INTEGER,
    title TEXT,
    -- The moment of `date` in seconds since 1970, if that can be read.
    ended_at INTEGER,
    -- What the mode ranks by, if the game was finished.
    result INTEGER,
    outcome TEXT,
    pieces INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    keys INTEGER,
    finesse_faults INTEGER,
    score INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    attack INTEGER,
    max_combo INTEGER,
    level INTEGER,
    start_level INTEGER,
    -- A list in JSON.
    splits_ms TEXT NOT NULL,
    date TEXT NOT NULL,
    opponent TEXT,
    round TEXT,
    seat INTEGER NOT NULL,
    replay TEXT,
    -- Whether it has a place in its score list.
    is_listed INTEGER NOT NULL DEFAULT FALSE,
    UNIQUE (round, seat)
) STRICT;

-- This has all that progress reads, with the games of each kind together.
CREATE INDEX progress ON games (
    source, owner, rules, mode, length, title, standing,
    ended_at, result, outcome, pieces, time_ms, keys, finesse_faults
);

CREATE INDEX score_lists ON games (rules, mode, length) WHERE is_listed;

-- A row for each replay that has been seen. It outlasts the file, so that an old name still leads to its round.
CREATE TABLE replays (
    name TEXT PRIMARY KEY,
    round TEXT NOT NULL,
    source TEXT NOT NULL,
    -- When its file was made, in seconds since 1970, and when it was last written, in milliseconds.
    made_at INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    is_present INTEGER NOT NULL,
    is_finished INTEGER NOT NULL,
    is_false_start INTEGER NOT NULL,
    is_kept INTEGER NOT NULL,
    is_ranked INTEGER NOT NULL,
    -- What removing it would free, if it may be removed.
    spare_bytes INTEGER AS (bytes * (is_present AND is_finished AND NOT is_kept AND NOT is_ranked))
) STRICT, WITHOUT ROWID;

CREATE INDEX replays_by_round ON replays (round);
CREATE INDEX replays_by_age ON replays (made_at, played_at, source) WHERE is_present;
CREATE INDEX unfinished_replays ON replays (source) WHERE is_present AND NOT is_finished;

CREATE TRIGGER follow_score_lists AFTER UPDATE OF is_listed ON games BEGIN
    UPDATE replays SET is_ranked = NEW.is_listed WHERE round = NEW.round;
END;

-- The sum of `spare_bytes` for each source. Triggers keep it, so that ending a game need not add them up.
CREATE TABLE disk_use (
    source TEXT PRIMARY KEY,
    spare_bytes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO disk_use VALUES ('played', 0), ('scripted', 0), ('training', 0), ('imported', 0);

CREATE TRIGGER count_new_replay AFTER INSERT ON replays BEGIN
    UPDATE disk_use SET spare_bytes = spare_bytes + NEW.spare_bytes WHERE source = NEW.source;
END;

CREATE TRIGGER count_changed_replay AFTER UPDATE ON replays BEGIN
    UPDATE disk_use SET spare_bytes = spare_bytes - OLD.spare_bytes WHERE source = OLD.source;
    UPDATE disk_use SET spare_bytes = spare_bytes + NEW.spare_bytes WHERE source = NEW.source;
END;

CREATE TABLE drills (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    aim TEXT NOT NULL,
    -- The fields of `new_game`, in JSON.
    options TEXT NOT NULL,
    mirrors INTEGER NOT NULL,
    -- Local days, such as 2026-12-31.
    added_on TEXT NOT NULL,
    last_answered_on TEXT,
    days_answered INTEGER NOT NULL,
    is_solved INTEGER NOT NULL
) STRICT;

-- A row for each time that a lesson was solved.
CREATE TABLE solved_lessons (
    lesson TEXT NOT NULL,
    owner TEXT NOT NULL,
    date TEXT NOT NULL
) STRICT;

-- What the user has yet to be told. A row goes once it has been in a reply.
CREATE TABLE notices (text TEXT NOT NULL) STRICT;
