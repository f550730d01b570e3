//! The commands from which the properties draw.

/// Each of these starts a recorded game.
pub const STARTS: &[&str] = &[
    r#"{"type":"new_game","seed":1,"record":true,"handling":{"das_ms":50,"arr_ms":0,"soft_drop_factor":0}}"#,
    r#"{"type":"new_game","seed":2,"record":true,"clock":"realtime","mode":"sprint","level":19,"countdown_ms":300}"#,
    r#"{"type":"new_game","seed":3,"record":true,"rules":"classic","level":18,"mode":"dig"}"#,
    r#"{"type":"new_game","seed":4,"record":true,"rules":"gerbtris","clock":"realtime","mode":"ultra"}"#,
    r#"{"type":"new_game","seed":5,"record":true,"rules":"jetris","mode":"practice","overrides":{"hold":true,"previews":0,"half_turns":true,"ghost":true}}"#,
    r#"{"type":"new_game","seed":6,"record":true,"piece_limit":9,"setup":{"queue":"ITI","hold":"O","board":{"0":"GGG....GGG","1":"G........."}}}"#,
];

/// `resume` is here twice, so that a game does not stay paused for long.
pub const MOVES: &[&str] = &[
    r#"{"type":"input","action":"hard_drop"}"#,
    r#"{"type":"input","actions":["left","left","rotate_cw","soft_drop"]}"#,
    r#"{"type":"input","actions":["right","hold","rotate_180"]}"#,
    r#"{"type":"input","action":"undo"}"#,
    r#"{"type":"input","action":"left","repeat":true}"#,
    r#"{"type":"input","action":"rotate_cw","advance_ms":400}"#,
    r#"{"type":"press","action":"right"}"#,
    r#"{"type":"release","action":"right"}"#,
    r#"{"type":"press","action":"soft_drop"}"#,
    r#"{"type":"release","action":"soft_drop"}"#,
    r#"{"type":"advance","ms":700}"#,
    r#"{"type":"place","index":3,"placements":true}"#,
    r#"{"type":"place","move":{"location":{"type":"I","orientation":"north","x":4,"y":0},"spin":"none"}}"#,
    r#"{"type":"set_handling","arr_ms":5}"#,
    r#"{"type":"pause"}"#,
    r#"{"type":"resume"}"#,
    r#"{"type":"resume"}"#,
];

pub const OTHERS: &[&str] = &[
    r#"{"type":"new_match","or_join":true,"record":true,"clock":"realtime"}"#,
    r#"{"type":"new_match","opponent":"b","seed":1,"record":true,"piece_limit":3}"#,
    r#"{"type":"new_match","or_join":true}"#,
    r#"{"type":"join_match","match":1}"#,
    r#"{"type":"rematch"}"#,
    r#"{"type":"forfeit","reason":"no"}"#,
    r#"{"type":"snapshot"}"#,
    r#"{"type":"placements","paths":true,"results":true}"#,
    r#"{"type":"fork","seed":9,"practice":true,"clock":"realtime"}"#,
    r#"{"type":"save"}"#,
    r#"{"type":"close"}"#,
    r#"{"type":"list","notify":true}"#,
    r#"{"type":"watch","game":1}"#,
    r#"{"type":"watch","game":2}"#,
    r#"{"type":"unwatch"}"#,
    r#"{"type":"scores","rules":"modern"}"#,
    r#"{"type":"unfinished"}"#,
    r#"{"type":"verify","score":0}"#,
    r#"{"type":"open_replay","text":"{\"type\":\"new_game\",\"version\":1,\"seed\":1}\n{\"type\":\"advance\",\"ms\":90000}"}"#,
    r#"{"type":"playback","playing":true,"speed":8,"position_ms":500,"pieces":1}"#,
];

pub const SNAPSHOT: &str = r#"{"type":"snapshot"}"#;
pub const SAVE: &str = r#"{"type":"save"}"#;
