//! Ctrl-C, for a command that has something to say before it ends.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts::SIGINT;

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The process ends this long after Ctrl-C even if it is stuck, as on a pipe that nobody reads.
const GRACE: Duration = Duration::from_secs(5);

/// From now on Ctrl-C only asks the process to end.
pub fn catch() -> io::Result<()> {
    signal_hook::flag::register(SIGINT, HAS_COME.clone())?;
    Ok(())
}

/// Sees to it that Ctrl-C ends the process in any case. That takes a thread, so it is left until
/// the process may get stuck.
pub fn enforce() {
    static WATCH: Once = Once::new();
    let watch = || {
        while !has_come() {
            std::thread::sleep(GRACE / 20);
        }
        std::thread::sleep(GRACE);
        end_process()
    };
    WATCH.call_once(|| drop(std::thread::Builder::new().spawn(watch)));
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// As Ctrl-C would have ended it, so that a shell's loop stops too.
pub fn end_process() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    std::process::exit(128 + SIGINT)
}
