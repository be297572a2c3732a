//! Ctrl-C, SIGTERM and SIGHUP, and the ending of a run that cannot end by itself.
//!
//! A signal asks the search to stop, and the run then unwinds. If it does not end soon, as when it
//! waits on a pipe, it is ended from here. So is any run at a second signal.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::{Exit, drafts};

const POLL: Duration = Duration::from_millis(100);
/// How long a run has to stop by itself.
const GRACE: Duration = Duration::from_millis(600);

const SIGNALS: &[(i32, Exit)] = &[
    #[cfg(unix)]
    (libc::SIGHUP, Exit::HungUp),
    (SIGINT, Exit::Interrupted),
    (SIGTERM, Exit::Terminated),
];

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_UNHURRIED: AtomicBool = AtomicBool::new(false);
static ALARM: Mutex<Option<Instant>> = Mutex::new(None);

pub(super) fn install() -> io::Result<()> {
    let has_come = Arc::<AtomicBool>::default();
    for &(signal, _) in SIGNALS.iter().filter(|(signal, _)| !is_ignored(*signal)) {
        #[cfg(target_os = "linux")]
        if signal == SIGINT {
            *INTERRUPTS.lock() = Some(Interrupts::new([SIGINT])?);
        }
        flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
        flag::register(signal, has_come.clone())?;
    }
    // Past a limit on file size, a write should fail as on a full disk, not kill the process.
    #[cfg(unix)]
    flag::register(libc::SIGXFSZ, Arc::default())?;
    // The thread is waited for, so that its memory is taken before what is left is measured.
    let (started, has_started) = mpsc::channel::<()>();
    thread::Builder::new().stack_size(64 << 10).spawn(move || {
        drop(started);
        let exit = keep_watch(&has_come);
        let _no_more_drafts = drafts::discard_all();
        die_if_expected();
        process::exit(exit as i32)
    })?;
    has_started.recv().ok();
    Ok(())
}

/// Whether the parent meant a signal to be ignored, as `nohup` does, and a script for its `&` jobs.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

/// Waits until the run must be ended for it.
fn keep_watch(has_come: &AtomicBool) -> Exit {
    let exit = loop {
        thread::sleep(POLL);
        if let Some(exit) = received() {
            break exit;
        } else if ALARM.lock().is_some_and(|alarm| alarm.elapsed() >= GRACE) {
            // On a thread of its own, since stderr may be the very pipe that has stalled.
            thread::Builder::new().spawn(Exit::report_stop).ok();
            thread::sleep(POLL);
            return Exit::GaveUp;
        }
    };
    // `timeout` signals a process and then its group, which is not asking twice.
    thread::sleep(POLL);
    has_come.store(false, Relaxed);
    let mut since = Instant::now();
    while since.elapsed() < GRACE && !has_come.load(Relaxed) {
        thread::sleep(POLL);
        if IS_UNHURRIED.load(Relaxed) {
            since = Instant::now();
        }
    }
    exit
}

/// Runs a search. If it has scratch files to clear away, a first signal waits for that.
pub(super) fn unhurried<T>(has_scratch: bool, search: impl FnOnce() -> T) -> T {
    IS_UNHURRIED.store(has_scratch, Relaxed);
    let outcome = search();
    IS_UNHURRIED.store(false, Relaxed);
    outcome
}

/// The exit code of the signal that came, if one did.
pub(super) fn received() -> Option<Exit> {
    let came = RECEIVED.load(Relaxed) as i32;
    SIGNALS.iter().find(|(signal, _)| *signal == came).map(|&(_, exit)| exit)
}

/// Fails once a signal has come, for loops that no watcher stops.
pub(super) fn carry_on() -> Result<(), destrier::Error> {
    received().map_or(Ok(()), |_| Err(destrier::Error::Stopped))
}

/// Ends the process by the signal that came, where its parent expects that: a shell leaves a loop
/// at Ctrl-C only if its child dies of it.
pub(crate) fn die_if_expected() {
    let exit = received();
    if exit == Some(Exit::HungUp) || exit == Some(Exit::Interrupted) && was_interrupt_typed() {
        signal_hook::low_level::emulate_default_handler(RECEIVED.load(Relaxed) as i32).ok();
    }
}

#[cfg(target_os = "linux")]
type Interrupts =
    signal_hook::iterator::SignalsInfo<signal_hook::iterator::exfiltrator::WithRawSiginfo>;

/// Only Linux says that a signal came from the terminal, and not from a process.
#[cfg(target_os = "linux")]
static INTERRUPTS: Mutex<Option<Interrupts>> = Mutex::new(None);

fn was_interrupt_typed() -> bool {
    #[cfg(target_os = "linux")]
    if INTERRUPTS
        .lock()
        .iter_mut()
        .flat_map(Interrupts::pending)
        .any(|info| info.si_code == libc::SI_KERNEL)
    {
        return true;
    }
    cfg!(unix) && io::stderr().is_terminal()
}

/// While it lives, the run gives up at a time limit even if it is waiting on a pipe.
pub(super) struct Alarm(());

impl Alarm {
    pub(super) fn after(time_limit: Duration) -> Self {
        *ALARM.lock() = Instant::now().checked_add(time_limit);
        Self(())
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        *ALARM.lock() = None;
    }
}
