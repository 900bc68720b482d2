//! What the playground's page can ask for. No request takes long but `Compare`, which is bounded.

mod catalog;
mod player;
mod work;

use serde::{Deserialize, Serialize};

use crate::Show;
use crate::reel::Heading;
use catalog::Catalog;
use player::{Command, Player, View};
use work::{Problem, Work};

#[derive(Default)]
pub struct Playground {
    /// None while the text has errors.
    player: Option<Player>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Catalog,
    Load(Work),
    Compare(Work),
    /// Follows the motion under way for about so many steps.
    Run(u64),
    View,
    #[serde(untagged)]
    Command(Command),
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Reply {
    Catalog(Catalog),
    Loaded {
        heading: Heading,
        warnings: Vec<Problem>,
    },
    Rejected {
        errors: Vec<Problem>,
    },
    Compared {
        show: Box<Show>,
    },
    NotCompared {
        errors: Vec<Problem>,
    },
    Progress {
        is_running: bool,
    },
    View(Box<View>),
    /// The request cannot be met, for this reason.
    Refused {
        reason: String,
    },
}

impl Playground {
    /// Both the request and the reply are JSON.
    pub fn answer(&mut self, request: &[u8]) -> Vec<u8> {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        let reply = request.and_then(|request| self.reply(request));
        let reply = reply.unwrap_or_else(|reason| Reply::Refused { reason });
        serde_json::to_vec(&reply).expect("a reply has only strings for keys")
    }

    fn reply(&mut self, request: Request) -> Result<Reply, String> {
        Ok(match (request, &mut self.player) {
            (Request::Catalog, _) => Reply::Catalog(Catalog::new()),
            (Request::Load(work), _) => self.load(&work),
            (Request::Compare(work), _) => match work.compare() {
                Ok(show) => Reply::Compared { show: Box::new(show) },
                Err(error) => Reply::NotCompared { errors: work.errors(&error) },
            },
            (Request::Run(_) | Request::View | Request::Command(_), None) => {
                Reply::Progress { is_running: false }
            }
            (Request::Run(budget), Some(player)) => {
                Reply::Progress { is_running: player.run(budget) }
            }
            (Request::View, Some(player)) => Reply::View(Box::new(player.view())),
            (Request::Command(command), Some(player)) => {
                player.obey(command)?;
                Reply::Progress { is_running: player.run(0) }
            }
        })
    }

    fn load(&mut self, work: &Work) -> Reply {
        self.player = None;
        match work.load() {
            Ok(program) => {
                self.player = Some(Player::new(&program, &work.input_lines()));
                let heading = Heading::new(program.convention().name, &program);
                Reply::Loaded { heading, warnings: work.warnings(&program) }
            }
            Err(error) => Reply::Rejected { errors: work.errors(&error) },
        }
    }
}
