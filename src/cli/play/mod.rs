//! `destrier play`: a board in the browser.
//!
//! The server keeps no game: each request carries its own. [`site`] says what is at each address,
//! [`setup`] reads a game from one, [`searches`] asks the library, and [`http`] does the talking.

mod http;
mod searches;
mod setup;
mod site;

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytesize::MIB;
use clap::{Command, value_parser};
use destrier::request::Remark;

use super::call::Call;
use super::flags::{self, option, switch};
use super::{Exit, signals, threads};
use site::Site;

const EXAMPLES: &str = "\
The address of the board is the first line of stdout. Ctrl-C stops the server.

Examples:
  destrier play -b 8                       The chessboard, with exact hints
  destrier play -b 5 --played a1,b3,c5     Carry on a game
  destrier play --kind closed --wrap cols
  destrier play --clues puzzle.txt         Solve a puzzle, with hints that give reasons";

/// Tried first, so that the address of a game outlives its server.
const USUAL_PORT: u16 = 8064;
/// A little longer, and the page takes the server for stopped.
const MOST_TIME: Duration = Duration::from_secs(10);
const USUAL_MEMORY: u64 = 512 * MIB;
/// The searches that may wait for their turn.
const QUEUE: usize = 16;

pub(super) fn command() -> Command {
    let played = flags::played().help("The squares visited so far, in order");
    let port =
        "The port on 127.0.0.1; 0 is any that is free [default: 8064, or any if that is in use]";
    let server = [
        option("port", "N", port).value_parser(value_parser!(u16)),
        switch("no-open", "Do not open the browser"),
    ];
    Command::new("play")
        .about("Play in the browser, with exact hints")
        .args(flags::board().chain([
            played,
            flags::end(),
            flags::kind(),
            flags::clues().help("A puzzle to solve on the page"),
        ]))
        .args(flags::under("The server", server).chain(flags::search()))
        .mut_arg("time-limit", |flag| {
            flag.default_value("5s").help("The time for each answer, up to 10s")
        })
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call) -> Result<Exit> {
    // A game is one hint after another, and has the needs of one.
    let job = call.request()?.hint(&[])?;
    setup::require_size(job.question().board())?;
    threads::start(&job)?;
    let (time, memory) = (job.time_limit().min(MOST_TIME), job.memory().unwrap_or(USUAL_MEMORY));
    let listener = listen(call.value("port").and_then(|port| port.to_str()?.parse().ok()))?;
    let port = listener.local_addr()?.port();
    let (queue, searches) = mpsc::sync_channel(QUEUE);
    let site = Arc::new(Site { opening: setup::opening(job.question())?, time, memory, queue });
    http::serve(listener, move |request| Arc::clone(&site).answer(request))
        .context("cannot start the server")?;
    announce(call, &format!("http://127.0.0.1:{port}/"))?;
    // One search runs at a time, which bounds the memory, and here, in rayon's pool.
    loop {
        signals::carry_on()?;
        match searches.recv_timeout(Duration::from_millis(50)) {
            Ok(search) => search.run(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                bail!("the server can take no more requests")
            }
        }
    }
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let Some(port) = port else {
        return bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1");
    };
    match bind(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use; give another with --port, or 0 for any that is free")
        }
        listener => listener.with_context(|| format!("cannot listen on port {port}")),
    }
}

fn announce(call: &Call, address: &str) -> Result<()> {
    writeln!(io::stdout(), "{address}")?;
    let chosen = std::env::var("BROWSER").unwrap_or_default();
    let by_choice = || {
        std::env::split_paths(&chosen)
            .any(|own| open::with_detached(address, own.to_string_lossy()).is_ok())
    };
    if !call.is_on("no-open") && !by_choice() && open::that_detached(address).is_err() {
        call.console.remark(Remark::Note, "no browser could be opened; go to that address in one");
    }
    call.console.remark(Remark::Note, "Ctrl-C stops the server.");
    Ok(())
}
