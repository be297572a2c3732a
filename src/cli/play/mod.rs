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
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytesize::MIB;
use clap::Args;
use destrier::needs;

use super::options::{BoardFlags, EndingFlags};
use super::resources::{Needs, SearchFlags};
use super::{Exit, signals};
use searches::Limits;
use site::Site;

pub(super) const EXAMPLES: &str = "\
The address of the board is the first line of stdout. Ctrl-C stops the server.
--time-limit is for each answer: 5s unless it is given, and at most 10s.

Examples:
  destrier play -b 8                       The chessboard, with exact hints
  destrier play -b 5 --played a1,b3,c5     Carry on a game
  destrier play --kind closed --wrap cols";

/// Tried first, so that the address of a game outlives its server.
const USUAL_PORT: u16 = 8064;
const USUAL_TIME: Duration = Duration::from_secs(5);
/// A little longer, and the page takes the server for stopped.
const MOST_TIME: Duration = Duration::from_secs(10);
const USUAL_CACHE: u64 = 512 * MIB;
/// The searches that may wait for their turn.
const QUEUE: usize = 16;

#[derive(Args)]
pub(super) struct Play {
    #[command(flatten)]
    board: BoardFlags,
    /// The squares visited so far, in order
    #[arg(long, value_name = "SQUARES", help_heading = "Which tours")]
    played: Option<String>,
    #[command(flatten)]
    ending: EndingFlags,
    /// The port on 127.0.0.1; 0 is any that is free [default: 8064, or any if that is in use]
    #[arg(long, value_name = "N", help_heading = "The server")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long, help_heading = "The server")]
    no_open: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Play {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.ending.question(self.board.board()?, self.played.as_deref())?;
        setup::require_size(question.board())?;
        let cache = self.search.start(Needs { once: 16 * MIB, per_thread: needs::FINDER })?;
        let limits = Limits {
            time: self.search.time_limit.unwrap_or(USUAL_TIME).min(MOST_TIME),
            cache: cache.unwrap_or(USUAL_CACHE),
        };
        let listener = self.listen()?;
        let port = listener.local_addr()?.port();
        let (queue, searches) = mpsc::sync_channel(QUEUE);
        let site = Site::new(question, port, limits, queue);
        http::serve(listener, move |request| site.answer(request))
            .context("cannot start the server")?;
        self.announce(&format!("http://127.0.0.1:{port}/"))?;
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

    fn listen(&self) -> Result<TcpListener> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let Some(port) = self.port else {
            return bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1");
        };
        match bind(port) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!("port {port} is in use; give another with --port, or 0 for any that is free")
            }
            listener => listener.with_context(|| format!("cannot listen on port {port}")),
        }
    }

    fn announce(&self, address: &str) -> Result<()> {
        writeln!(io::stdout(), "{address}")?;
        if !self.no_open && open::that_detached(address).is_err() {
            self.search.note("no browser could be opened; go to that address in one");
        }
        self.search.note("Ctrl-C stops the server.");
        Ok(())
    }
}
