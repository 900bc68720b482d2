//! What is left to do of a motion.

use super::probe::{Hit, Search};

pub enum Leg {
    /// Runs on from `origin` to the first hit.
    Ahead {
        search: Search,
        origin: u64,
        stops_at_findings: bool,
    },
    /// Replays `start..end` for its last hit; if there is none, the stretch before that, and so on.
    Behind {
        search: Search,
        start: u64,
        end: u64,
        hit: Option<Hit>,
        otherwise: Hit,
    },
    Seek(Hit),
}
