//! What is at each address, and who may ask for it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use destrier::report::html::Page;
use destrier::{Limits, Question};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::http::{Head, Reply, Request, Status};
use super::searches::{Deadline, Topic};
use super::setup::{self, Query};

const PAGE: Page = Page {
    body: include_str!("play.html"),
    style: include_str!("play.css"),
    scripts: &[
        include_str!("game.js"),
        include_str!("engine.js"),
        include_str!("advice.js"),
        include_str!("squares.js"),
        include_str!("display.js"),
        include_str!("play.js"),
    ],
};

fn reply_with(answer: Result<Value>) -> Reply {
    match answer {
        Ok(value) => Reply::json(&value),
        Err(error) => Reply::error(Status::BadRequest, &format!("{error:#}")),
    }
}

/// A request that needs a search, and waits for its turn.
pub(super) struct Pending {
    request: Request,
    topic: Topic,
    question: Question,
    deadline: Deadline,
}

impl Pending {
    pub(super) fn run(self) {
        self.request.reply(&reply_with(self.topic.answer(&self.question, &self.deadline)));
    }
}

pub(super) struct Site {
    /// The game of the command line, for an address that has none.
    opening: Question,
    port: u16,
    time: Duration,
    memory: u64,
    queue: SyncSender<Pending>,
    /// Each search that is under way, as its tab and the flag that calls it off.
    asked: Mutex<Vec<(String, Weak<AtomicBool>)>>,
}

impl Site {
    pub(super) fn new(
        opening: Question,
        port: u16,
        time: Duration,
        memory: u64,
        queue: SyncSender<Pending>,
    ) -> Self {
        Self { opening, port, time, memory, queue, asked: Mutex::default() }
    }

    pub(super) fn answer(&self, request: Request) {
        let target = request.head.target.as_str();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let query = Query::new(query);
        let reply = match (path, path.strip_prefix("/api/").and_then(|topic| topic.parse().ok())) {
            _ if !self.is_own(&request.head, path) => Reply::error(
                Status::Forbidden,
                "only this server's own page is answered, at 127.0.0.1",
            ),
            ("/", _) => self.page(&query),
            ("/api/setup", _) => reply_with(query.question().map(|game| setup::describe(&game))),
            (_, Some(topic)) => return self.enqueue(request, topic, &query),
            _ => Reply::error(Status::NotFound, "there is nothing at this address"),
        };
        request.reply(&reply);
    }

    /// Whether a request was meant for this server, and was not made by another site's page. Such
    /// a page may link to a game, but may start no search.
    fn is_own(&self, head: &Head, path: &str) -> bool {
        let is_here = |place: &str| {
            let (name, port) = place.split_once(':').unwrap_or((place, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
        };
        let is_own_site = |site: &str| path == "/" || ["same-origin", "none"].contains(&site);
        head.headers("Host").map(is_here).eq([true])
            && head.headers("Origin").all(|url| url.strip_prefix("http://").is_some_and(is_here))
            && head.headers("Sec-Fetch-Site").all(is_own_site)
    }

    fn page(&self, query: &Query) -> Reply {
        let (game, error) = match query.has_game().then(|| query.question()) {
            Some(Ok(game)) => (game, None),
            Some(Err(error)) => (self.opening.clone(), Some(format!("{error:#}"))),
            None => (self.opening.clone(), None),
        };
        let (mut body, data) =
            (Vec::new(), json!({ "setup": setup::describe(&game), "error": error }));
        PAGE.write(&mut body, "destrier", &data).expect("a vector takes any write");
        Reply::page(body)
    }

    fn enqueue(&self, request: Request, topic: Topic, query: &Query) {
        let question = match query.question() {
            Ok(question) => question,
            Err(error) => return request.reply(&reply_with(Err(error))),
        };
        let limits = Limits::new().with_time(topic.time(self.time)).with_memory(self.memory);
        let deadline = Deadline { limits, is_called_off: self.supersede(query.get("tab")) };
        let search = Pending { request, topic, question, deadline };
        if let Err(TrySendError::Full(search) | TrySendError::Disconnected(search)) =
            self.queue.try_send(search)
        {
            search.request.reply(&Reply::error(Status::Busy, "The server is too busy. Try again."));
        }
    }

    /// Calls off a tab's earlier search, and gives the flag that will call off its next.
    fn supersede(&self, tab: Option<&str>) -> Arc<AtomicBool> {
        let mut asked = self.asked.lock();
        asked.retain(|(asker, flag)| {
            let Some(flag) = flag.upgrade() else { return false };
            let is_stale = Some(asker.as_str()) == tab;
            if is_stale {
                flag.store(true, Relaxed);
            }
            !is_stale
        });
        let flag = Arc::default();
        asked.extend(tab.map(|tab| (tab.to_owned(), Arc::downgrade(&flag))));
        flag
    }
}
