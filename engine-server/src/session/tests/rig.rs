//! A session with three peers and a virtual clock, which checks all that the peers are sent.

use std::collections::HashMap;
use std::time::Duration;

use minoline_protocol::merge_patch;
use minoline_protocol::wire::Requests;
use serde_json::Value;

use crate::Config;
use crate::session::{PeerId, Session};

pub struct Rig {
    pub session: Session,
    peers: [PeerId; 3],
    now: Duration,
    /// What each peer holds of each game: the last `seq`, and the state as patched.
    pub mirrors: HashMap<(usize, u64), (u64, Value)>,
    pub home: tempfile::TempDir,
}

impl Rig {
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut session = Session::new(&Config::new(home.path().into()), None);
        let peers = [(); 3].map(|()| session.connect(true));
        let mut rig = Self { session, peers, now: Duration::ZERO, mirrors: HashMap::new(), home };
        (0..3).for_each(|who| assert_eq!(rig.read(who).len(), 1));
        rig
    }

    /// Checks that every delta follows on, and that every snapshot is what the deltas led to.
    fn read(&mut self, who: usize) -> Vec<Value> {
        self.session.fan_out();
        let bytes = self.session.outbox(self.peers[who]).to_vec();
        self.session.sent(self.peers[who], bytes.len());
        let messages: Vec<Value> =
            serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect();
        for message in &messages {
            let (key, seq) = ((who, message["game"].as_u64().unwrap_or(0)), message["seq"].as_u64().unwrap_or(0));
            if message["type"] == "snapshot" {
                assert!(!has_null(&message["state"]), "{message}");
                let old = self.mirrors.insert(key, (seq, message["state"].clone()));
                assert!(old.is_none_or(|(old_seq, state)| old_seq != seq || state == message["state"]), "{message}");
            } else if message["type"] == "delta" {
                let (last, state) = self.mirrors.get_mut(&key).unwrap();
                assert_eq!(std::mem::replace(last, seq) + 1, seq);
                merge_patch(state, &message["patch"]);
            }
        }
        messages
    }

    /// Returns the last reply, after checking that each command had exactly one.
    pub fn send(&mut self, who: usize, line: impl AsRef<[u8]>) -> Value {
        let mut requests = Requests::default();
        requests.lines.push(line.as_ref());
        requests.lines.end();
        let mut reply = Value::Null;
        while let Some(received) = requests.next_request() {
            self.session.handle(self.peers[who], received);
            let mut replies: Vec<_> = self.read(who).into_iter().filter(|message| message["push"] != true).collect();
            assert_eq!(replies.len(), 1);
            reply = replies.remove(0);
            (0..3).for_each(|other| assert!(self.read(other).iter().all(|message| message["push"] == true)));
        }
        reply
    }

    pub fn pass(&mut self, ms: u64) {
        self.now += Duration::from_millis(ms);
        self.session.set_time(self.now);
        self.session.run_timers();
    }

    pub fn reconnect(&mut self, who: usize) {
        self.session.disconnect(self.peers[who]);
        self.peers[who] = self.session.connect(true);
        self.mirrors.retain(|key, _| key.0 != who);
        self.read(who);
    }
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_null),
        Value::Array(items) => items.iter().any(has_null),
        other => other.is_null(),
    }
}
