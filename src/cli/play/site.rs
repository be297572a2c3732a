//! What is at each address, and who may ask for it.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use anyhow::Result;
use destrier::report::html::Page;
use destrier::{Clue, Limits, Question};
use hyper::body::Body;
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::http::{Reply, Request, reply};
use super::searches::{Deadline, Topic};
use super::setup::{self, Query};

const GAME: Page = Page {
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

const PUZZLE: Page = Page {
    body: include_str!("puzzle.html"),
    style: include_str!("play.css"),
    scripts: &[include_str!("engine.js"), include_str!("squares.js"), include_str!("puzzle.js")],
};

/// The names of this machine that no other can have.
const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

fn json_reply(status: StatusCode, value: &Value) -> Reply {
    reply(status, "application/json", value.to_string())
}

fn reply_with(answer: Result<Value>) -> Reply {
    match answer {
        Ok(value) => json_reply(StatusCode::OK, &value),
        Err(error) => {
            json_reply(StatusCode::BAD_REQUEST, &json!({ "error": format!("{error:#}") }))
        }
    }
}

/// A request that needs a search, and waits for its turn.
pub(super) struct Pending {
    topic: Topic,
    question: Question,
    entries: Vec<Clue>,
    limits: Limits,
    asker: oneshot::Sender<Reply>,
}

impl Pending {
    pub(super) fn run(self) {
        let deadline = Deadline { limits: self.limits, is_called_off: &|| self.asker.is_closed() };
        let reply = reply_with(self.topic.answer(&self.question, &self.entries, &deadline));
        self.asker.send(reply).ok();
    }
}

pub(super) struct Site {
    /// The game of the command line, for an address that has none. If it has clues, it is the only one.
    pub(super) opening: Question,
    pub(super) time: Duration,
    pub(super) memory: u64,
    pub(super) queue: SyncSender<Pending>,
}

impl Site {
    pub(super) async fn answer(self: Arc<Self>, request: Request) -> Reply {
        let (path, query) = (request.uri().path(), Query::new(request.uri().query().unwrap_or("")));
        let refuse =
            |status, words: &str| reply(status, "text/plain; charset=utf-8", format!("{words}\n"));
        if let Some((status, words)) = refusal(&request) {
            return refuse(status, words);
        }
        match (path, path.strip_prefix("/api/").and_then(|topic| topic.parse().ok())) {
            ("/", _) => self.page(&query),
            ("/api/setup", _) => reply_with(query.question().map(|game| setup::describe(&game))),
            (_, Some(topic)) => {
                self.search(topic, &query).await.unwrap_or_else(|error| reply_with(Err(error)))
            }
            _ => refuse(StatusCode::NOT_FOUND, "There is nothing at this address."),
        }
    }

    fn page(&self, query: &Query) -> Reply {
        let is_puzzle = self.opening.clues().is_some();
        let (game, error) = match (query.has_game() && !is_puzzle).then(|| query.question()) {
            Some(Ok(game)) => (game, None),
            Some(Err(error)) => (self.opening.clone(), Some(format!("{error:#}"))),
            None => (self.opening.clone(), None),
        };
        let (mut body, data) =
            (Vec::new(), json!({ "setup": setup::describe(&game), "error": error }));
        if is_puzzle { PUZZLE } else { GAME }
            .write(&mut body, "destrier", &data)
            .expect("a vector takes any write");
        reply(
            StatusCode::OK,
            "text/html; charset=utf-8",
            String::from_utf8_lossy(&body).into_owned(),
        )
    }

    async fn search(&self, topic: Topic, query: &Query) -> Result<Reply> {
        let question =
            if self.opening.clues().is_some() { self.opening.clone() } else { query.question()? };
        let (entries, (asker, answer)) = (query.entries(question.board())?, oneshot::channel());
        let limits = Limits::new().with_time(topic.time(self.time)).with_memory(self.memory);
        // If the queue is full, the search is dropped, and its asker with it.
        self.queue.try_send(Pending { topic, question, entries, limits, asker }).ok();
        let busy = json!({ "error": "The server is too busy. Try again." });
        Ok(answer.await.unwrap_or_else(|_| json_reply(StatusCode::SERVICE_UNAVAILABLE, &busy)))
    }
}

/// Why a request is not answered. It must be meant for this machine, on any port, since a tunnel may
/// have its own. Another site's page may link to a game, but may start no search.
fn refusal(request: &Request) -> Option<(StatusCode, &'static str)> {
    let all = |name: &str| {
        Vec::from_iter(request.headers().get_all(name).iter().map(|own| own.to_str().unwrap_or("")))
    };
    let Some(host) = <[&str; 1]>::try_from(all(HOST.as_str()))
        .ok()
        .and_then(|[own]| own.parse::<Authority>().ok())
    else {
        return Some((StatusCode::BAD_REQUEST, "A request must name one host."));
    };
    let is_own_origin = |url: &&str| url.strip_prefix("http://").is_some_and(|own| host == own);
    let is_own_site =
        |site: &&str| request.uri().path() == "/" || ["same-origin", "none"].contains(site);
    if !LOOPBACK.iter().any(|name| host.host().eq_ignore_ascii_case(name)) {
        Some((
            StatusCode::MISDIRECTED_REQUEST,
            "This server answers only at 127.0.0.1 or localhost.",
        ))
    } else if !all(ORIGIN.as_str()).iter().all(is_own_origin)
        || !all("sec-fetch-site").iter().all(is_own_site)
    {
        Some((StatusCode::FORBIDDEN, "This server answers only its own page."))
    } else if ![Method::GET, Method::HEAD].contains(request.method()) {
        Some((StatusCode::METHOD_NOT_ALLOWED, "Use GET."))
    } else if !request.body().is_end_stream() {
        Some((StatusCode::PAYLOAD_TOO_LARGE, "A request has no body here."))
    } else {
        None
    }
}
