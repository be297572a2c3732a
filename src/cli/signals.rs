//! Ctrl-C, SIGTERM and SIGHUP, and the ending of a run that cannot end by itself.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Exit, drafts};

const POLL: Duration = Duration::from_millis(100);
/// How long a run has to stop by itself. One that is waiting on a pipe never would.
const GRACE: Duration = Duration::from_millis(600);

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static ALARM: Mutex<Option<Instant>> = Mutex::new(None);

pub(super) fn install() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    linux::install()?;
    for (signal, exit) in [(SIGINT, Exit::Interrupted), (SIGTERM, Exit::Terminated)] {
        signal_hook::flag::register_usize(signal, RECEIVED.clone(), exit as usize)?;
    }
    // Past a limit on file size, a write should fail as on a full disk, not kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    // The thread is waited for, so that its memory is taken before what is left is measured.
    let (started, has_started) = mpsc::channel::<()>();
    thread::Builder::new().stack_size(64 << 10).spawn(|| {
        drop(started);
        keep_watch()
    })?;
    has_started.recv().ok();
    Ok(())
}

fn keep_watch() -> ! {
    let exit = loop {
        thread::sleep(POLL);
        if let Some(exit) = received() {
            thread::sleep(GRACE);
            break exit;
        }
        let alarm = *ALARM.lock().unwrap_or_else(PoisonError::into_inner);
        if alarm.is_some_and(|alarm| alarm.elapsed() >= GRACE) {
            // On a thread of its own, since stderr may be the very pipe that has stalled.
            thread::Builder::new().spawn(Exit::report_stop).ok();
            thread::sleep(POLL);
            break Exit::GaveUp;
        }
    };
    let _no_more_drafts = drafts::discard_all();
    die_if_expected();
    process::exit(exit as i32)
}

/// The exit code of the signal that came, if one did.
pub(super) fn received() -> Option<Exit> {
    let code = RECEIVED.load(Relaxed);
    let exits = [Exit::HungUp, Exit::Interrupted, Exit::Terminated];
    exits.into_iter().find(|&exit| exit as usize == code)
}

/// Fails once a signal has come, for loops that no watcher stops.
pub(super) fn carry_on() -> Result<(), destrier::Error> {
    received().map_or(Ok(()), |_| Err(destrier::Error::Stopped))
}

/// Ends the process by the signal that came, where its parent expects that: a shell leaves a loop
/// at Ctrl-C only if its child dies of it.
pub(crate) fn die_if_expected() {
    #[cfg(target_os = "linux")]
    let is_typed = linux::was_interrupt_typed;
    #[cfg(not(target_os = "linux"))]
    let is_typed = || false;
    let signal = match received() {
        Some(Exit::Interrupted) if cfg!(unix) && (io::stderr().is_terminal() || is_typed()) => {
            SIGINT
        }
        #[cfg(unix)]
        Some(Exit::HungUp) => signal_hook::consts::SIGHUP,
        _ => return,
    };
    signal_hook::low_level::emulate_default_handler(signal).ok();
}

/// While it lives, the run gives up at a time limit even if it is waiting on a pipe.
pub(super) struct Alarm(());

impl Alarm {
    pub(super) fn after(time_limit: Duration) -> Self {
        *ALARM.lock().unwrap_or_else(PoisonError::into_inner) =
            Instant::now().checked_add(time_limit);
        Self(())
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        *ALARM.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// What only Linux tells: who sent a signal, and which are ignored.
#[cfg(target_os = "linux")]
mod linux {
    use std::sync::{Mutex, PoisonError};
    use std::{fs, io};

    use signal_hook::consts::{SIGHUP, SIGINT};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    use super::{Exit, RECEIVED};

    /// The mark of a signal that came from the terminal, and not from a process.
    const SI_KERNEL: i32 = 0x80;

    static INTERRUPTS: Mutex<Option<SignalsInfo<WithRawSiginfo>>> = Mutex::new(None);

    pub(super) fn install() -> io::Result<()> {
        *INTERRUPTS.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(SignalsInfo::new([SIGINT])?);
        // Under nohup it is ignored, and a handler would undo that.
        if is_ignored(SIGHUP) == Some(false) {
            signal_hook::flag::register_usize(SIGHUP, RECEIVED.clone(), Exit::HungUp as usize)?;
        }
        Ok(())
    }

    fn is_ignored(signal: i32) -> Option<bool> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        // Signal 1 has the lowest bit.
        Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
    }

    pub(super) fn was_interrupt_typed() -> bool {
        let mut interrupts = INTERRUPTS.lock().unwrap_or_else(PoisonError::into_inner);
        interrupts.iter_mut().flat_map(SignalsInfo::pending).any(|info| info.si_code == SI_KERNEL)
    }
}
