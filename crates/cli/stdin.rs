//! Standard input, read on a thread of its own so that a wait for it can be given up.

use std::io::{self, BufRead};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

type Piece = io::Result<Vec<u8>>;

#[derive(Default)]
pub struct Stdin {
    /// Started by the first read. It reads only when asked, which leaves the rest to whoever comes
    /// after this process.
    thread: Option<(Sender<()>, Receiver<Piece>)>,
    has_asked: bool,
}

impl Stdin {
    /// The next bytes, which are empty at the end. None if they have not come in `patience`.
    pub fn read(&mut self, patience: Duration) -> Option<Piece> {
        // A file never keeps its reader waiting.
        if self.thread.is_none() && Path::new("/dev/stdin").is_file() {
            return Some(read_piece());
        }
        let (requests, replies) = self.thread.get_or_insert_with(start);
        if !self.has_asked {
            requests.send(()).ok()?;
        }
        let reply = replies.recv_timeout(patience).ok();
        self.has_asked = reply.is_none();
        reply
    }
}

fn start() -> (Sender<()>, Receiver<Piece>) {
    let ((ask, requests), (answer, replies)) = (mpsc::channel(), mpsc::channel());
    std::thread::spawn(move || {
        for () in requests {
            let _ = answer.send(read_piece());
        }
    });
    (ask, replies)
}

fn read_piece() -> Piece {
    let mut stdin = io::stdin().lock();
    let piece = stdin.fill_buf()?.to_vec();
    stdin.consume(piece.len());
    Ok(piece)
}
