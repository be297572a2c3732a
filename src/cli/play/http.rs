//! Requests and replies. Only a GET without a body gets any further.

use std::net::TcpListener;
use std::{mem, thread};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Response, Server};

use super::site::{MOST_REQUEST, Reply};

/// A GET that waits for its reply.
pub(super) struct Request(tiny_http::Request);

impl Request {
    /// The path and the query.
    pub(super) fn target(&self) -> &str {
        self.0.url()
    }

    /// The values of the headers with this name.
    pub(super) fn headers(&self, name: &'static str) -> impl Iterator<Item = &str> {
        let named = self.0.headers().iter().filter(move |header| header.field.equiv(name));
        named.map(|header| header.value.as_str())
    }

    /// Whoever has gone by now does not need the reply.
    pub(super) fn reply(self, reply: Reply) {
        let headers = reply.headers().map(|(name, value)| Header::from_bytes(name, value));
        let mut response = Response::from_data(reply.body).with_status_code(reply.status);
        headers.into_iter().flatten().for_each(|header| response.add_header(header));
        if self.0.body_length().is_some_and(|length| length > 1024) {
            // If dropped, the connection would make room for all of such a body, and wait for it.
            mem::forget(self.0.upgrade("none", response));
        } else {
            self.0.respond(response).ok();
        }
    }

    fn refusal(&self) -> Option<Reply> {
        let line = |header: &Header| header.field.as_str().len() + header.value.len();
        let head = self.target().len() + self.0.headers().iter().map(line).sum::<usize>();
        if head > MOST_REQUEST || self.0.body_length().is_some_and(|length| length > 0) {
            return Some(Reply::error(413, "the request is too large"));
        }
        (*self.0.method() != Method::Get).then(|| Reply::error(405, "only GET is served"))
    }
}

/// Hands each request to `answer`, in the background.
pub(super) fn serve(
    listener: TcpListener,
    answer: impl Fn(Request) + Send + Sync + 'static,
) -> Result<()> {
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    let receive = move || {
        for request in server.incoming_requests().map(Request) {
            match request.refusal() {
                Some(refusal) => request.reply(refusal),
                None => answer(request),
            }
        }
    };
    thread::Builder::new().spawn(receive).context("cannot start the server")?;
    Ok(())
}
