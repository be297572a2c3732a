//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Exit, output};

/// How long a run has to stop by itself. One that is waiting on a pipe never would.
const GRACE: Duration = Duration::from_millis(600);

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(super) fn install() -> io::Result<()> {
    for (signal, exit) in [(SIGINT, Exit::Interrupted), (SIGTERM, Exit::Terminated)] {
        signal_hook::flag::register_usize(signal, RECEIVED.clone(), exit as usize)?;
    }
    // Past a limit on file size, a write should fail as on a full disk, not kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    thread::Builder::new().stack_size(64 << 10).spawn(|| {
        loop {
            thread::sleep(Duration::from_millis(100));
            if let Some(exit) = received() {
                thread::sleep(GRACE);
                output::discard_unfinished();
                process::exit(exit as i32);
            }
        }
    })?;
    Ok(())
}

/// The exit code of the signal that came, if one did.
pub(super) fn received() -> Option<Exit> {
    let code = RECEIVED.load(Relaxed);
    [Exit::Interrupted, Exit::Terminated].into_iter().find(|&exit| exit as usize == code)
}

/// Fails once a signal has come, for loops that no watcher stops.
pub(super) fn carry_on() -> Result<(), destrier::Error> {
    received().map_or(Ok(()), |_| Err(destrier::Error::Stopped))
}
