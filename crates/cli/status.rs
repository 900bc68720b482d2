//! How a command ends.

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use suite::LoadError;

use crate::terminal::Terminal;

pub type Outcome = Result<Status, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine,
    /// Findings, a disagreement, or a failed case.
    Findings,
    Usage,
    Rejected,
    Faulted,
    Limit,
    /// The guest's own.
    Guest(u8),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Findings => 1,
            Status::Usage => 2,
            Status::Rejected => 3,
            Status::Faulted => 4,
            Status::Limit => 5,
            Status::Guest(status) => status,
        })
    }
}

/// A command could not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Lab(#[from] lab::LabError),
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        LoadError::Usage(message.into()).into()
    }

    /// `action` is "read" or "write".
    pub fn file(action: &str, path: &Path, error: impl std::fmt::Display) -> Self {
        Self::usage(format!("cannot {action} `{}`: {error}", path.display()))
    }

    pub fn report(self, terminal: Terminal) -> Status {
        match self {
            // Whoever was reading, such as `head`, has seen enough.
            Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => Status::Fine,
            Failure::Output(_) => Failure::usage(self.to_string()).report(terminal),
            Failure::Lab(lab::LabError::Reference(error)) => Failure::Load(error).report(terminal),
            Failure::Lab(mistakes) => {
                terminal.tell(&mistakes.render(terminal.error_style()));
                Status::Usage
            }
            Failure::Load(error) => {
                terminal.tell(&error.render(terminal.error_style()));
                if matches!(error, LoadError::Usage(_)) { Status::Usage } else { Status::Rejected }
            }
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Failure::Output(error.into())
    }
}
