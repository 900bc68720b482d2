//! What the playground's page can ask for.
//!
//! A run goes on in slices, so that it can be paused. Comparing and grading are done in one go, so
//! the page gives each a worker of its own, which it can end.

mod advice;
mod answer;
mod catalog;
mod compare;
mod files;
mod handout;
mod lab_files;
mod language;
mod outside;
mod player;
mod problem;
mod results;
mod scouts;
mod stops;
mod view;
mod work;

use serde::{Deserialize, Serialize};

use crate::comparison::ComparisonData;
use crate::heading::{Heading, TextFile};
use catalog::Catalog;
use files::{Opened, RawFile};
use handout::Handout;
use outside::Clock;
use player::{Command, Player, Setup};
use problem::{Problem, Refusal};
use results::LabResult;
use view::View;
use work::Work;

#[derive(Default)]
pub struct Playground {
    /// None while the text has errors.
    player: Option<Player>,
    clock: Clock,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Catalog,
    Load(Setup),
    /// Follows the motion under way for about so many steps.
    Run(u64),
    View,
    /// Under all the usual conventions.
    Compare(Work),
    /// Under the user's own convention and the one that it extends.
    CompareWithOriginal(Work),
    /// The assembly that C becomes.
    Compile(Work),
    Open(Vec<RawFile>),
    OpenLab(Vec<TextFile>),
    Grade(Work),
    #[serde(untagged)]
    Command(Command),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    Catalog(Catalog),
    Loaded {
        heading: Heading,
        warnings: Vec<Problem>,
    },
    Rejected(Refusal),
    Progress {
        is_running: bool,
    },
    View(Box<View>),
    Compared(Box<ComparisonData>),
    Compiled {
        assembly: String,
    },
    Opened(Opened),
    Lab(Handout),
    Graded(LabResult),
    /// The request cannot be met, for this reason.
    Refused {
        reason: String,
    },
}

impl Playground {
    /// Both the request and the reply are JSON. `now` is in milliseconds since 1970.
    pub fn answer(&mut self, request: &[u8], now: i64) -> Vec<u8> {
        self.clock.set(now);
        let reply = match serde_json::from_slice(request) {
            Ok(request) => self.reply(request).unwrap_or_else(Reply::Rejected),
            Err(error) => Reply::Refused { reason: error.to_string() },
        };
        serde_json::to_vec(&reply).expect("a reply has only strings for keys")
    }

    fn reply(&mut self, request: Request) -> Result<Reply, Refusal> {
        Ok(match (request, &mut self.player) {
            (Request::Catalog, _) => Reply::Catalog(Catalog::new()),
            (Request::Load(setup), _) => self.load(setup)?,
            (Request::Compare(work), _) => Reply::Compared(compare::usual(&work)?.into()),
            (Request::CompareWithOriginal(work), _) => {
                Reply::Compared(compare::with_original(&work)?.into())
            }
            (Request::Compile(work), _) => Reply::Compiled { assembly: work.assembly()? },
            (Request::Open(files), _) => Reply::Opened(Opened::new(&files)?),
            (Request::OpenLab(files), _) => Reply::Lab(Handout::new(&files)?),
            (Request::Grade(work), _) => {
                work.load()?;
                Reply::Graded(work.answer()?.grade())
            }
            (Request::Run(_) | Request::View | Request::Command(_), None) => {
                Reply::Progress { is_running: false }
            }
            (Request::Run(budget), Some(player)) => {
                Reply::Progress { is_running: player.run(budget) }
            }
            (Request::View, Some(player)) => Reply::View(Box::new(player.view())),
            (Request::Command(command), Some(player)) => match player.obey(command) {
                Ok(()) => Reply::Progress { is_running: player.run(0) },
                Err(reason) => Reply::Refused { reason },
            },
        })
    }

    fn load(&mut self, setup: Setup) -> Result<Reply, Refusal> {
        self.player = None;
        let work = &setup.work;
        let program = work.load().map_err(|refusal| work.suggest_language(refusal))?;
        let heading = Heading::new(program.convention().name, &program);
        let warnings = Problem::warnings(&program, &work.file_name());
        self.player = Some(Player::new(&program, setup, &self.clock)?);
        Ok(Reply::Loaded { heading, warnings })
    }
}
