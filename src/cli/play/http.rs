//! Requests and replies: one GET to a connection, within limits on its size and its time.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The most bytes in a request. A whole game on the largest board takes a fifth of them, and
/// browsers repeat it in a header.
const MOST_BYTES: usize = 32 << 10;
const MOST_HEADERS: usize = 64;
/// The time to send a request, and to take a reply.
const PATIENCE: Duration = Duration::from_secs(5);
/// Any more wait until one of these has closed.
const MOST_CONNECTIONS: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    NotGet = 405,
    TooLarge = 413,
    Busy = 503,
}

pub(super) struct Reply {
    status: Status,
    media_type: &'static str,
    body: Vec<u8>,
}

impl Reply {
    pub(super) fn page(body: Vec<u8>) -> Self {
        Self { status: Status::Ok, media_type: "text/html; charset=utf-8", body }
    }

    pub(super) fn json(value: &Value) -> Self {
        Self { status: Status::Ok, media_type: "application/json", body: value.to_string().into() }
    }

    pub(super) fn error(status: Status, problem: &str) -> Self {
        Self { status, ..Self::json(&json!({ "error": problem })) }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let (status, media_type, length) = (self.status as u16, self.media_type, self.body.len());
        let head = format!(
            "HTTP/1.1 {status} \r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n\
             Connection: close\r\nAllow: GET\r\nCache-Control: no-store\r\n\
             X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n\r\n"
        );
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}

/// What a request says before any body.
pub(super) struct Head {
    method: String,
    /// The path and the query.
    pub(super) target: String,
    headers: Vec<(String, String)>,
}

impl Head {
    /// The values of the headers with this name.
    pub(super) fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.headers.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.as_str())
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(bytes).ok().filter(httparse::Status::is_complete)?;
        let text = |header: &httparse::Header| {
            (header.name.to_owned(), String::from_utf8_lossy(header.value).into_owned())
        };
        let headers = request.headers.iter().map(text).collect();
        Some(Self { method: request.method?.to_owned(), target: request.path?.to_owned(), headers })
    }

    /// The head of a GET without a body, or else the reply that refuses it.
    fn read(stream: &mut impl Read) -> io::Result<Result<Self, Reply>> {
        let too_large = || Err(Reply::error(Status::TooLarge, "the request is too large"));
        let (mut bytes, mut len) = (vec![0; MOST_BYTES], 0);
        while !bytes[..len].windows(4).any(|end| end == b"\r\n\r\n") {
            match stream.read(&mut bytes[len..])? {
                0 if len == MOST_BYTES => return Ok(too_large()),
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                more => len += more,
            }
        }
        Ok(match Self::parse(&bytes[..len]) {
            None => Err(Reply::error(Status::BadRequest, "the request is not HTTP")),
            Some(head) if head.method != "GET" => Err(Reply::error(Status::NotGet, "use GET")),
            Some(head) if head.has_body() => too_large(),
            Some(head) => Ok(head),
        })
    }

    fn has_body(&self) -> bool {
        self.headers("Content-Length").chain(self.headers("Transfer-Encoding")).any(|v| v != "0")
    }
}

/// A connection, whose reads fail once its time is up.
struct Connection {
    stream: TcpStream,
    deadline: Instant,
    /// Its holders are the connections that are open.
    _ticket: Arc<()>,
}

impl Read for Connection {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if bytes.is_empty() {
            return Ok(0);
        }
        // A timeout of zero is an error.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(bytes)
    }
}

impl Connection {
    fn receive(mut self, answer: &dyn Fn(Request)) -> io::Result<()> {
        match Head::read(&mut self)? {
            Ok(head) => answer(Request { head, connection: self }),
            Err(refusal) => {
                refusal.write(&self.stream)?;
                // To close with input unread would reset the connection, and lose the refusal.
                self.stream.shutdown(Shutdown::Write)?;
                io::copy(&mut self, &mut io::sink())?;
            }
        }
        Ok(())
    }
}

/// A GET that waits for its reply.
pub(super) struct Request {
    pub(super) head: Head,
    connection: Connection,
}

impl Request {
    /// Whoever has gone by now does not need the reply.
    pub(super) fn reply(self, reply: &Reply) {
        reply.write(&self.connection.stream).ok();
    }
}

/// Hands each request to `answer`, in the background. One connection's failure is its own.
pub(super) fn serve(
    listener: TcpListener,
    answer: impl Fn(Request) + Send + Sync + 'static,
) -> io::Result<()> {
    let (answer, tickets) = (Arc::new(answer), Arc::new(()));
    let accept = move || loop {
        let has_room = Arc::strong_count(&tickets) <= MOST_CONNECTIONS;
        let Some(Ok((stream, _))) = has_room.then(|| listener.accept()) else {
            thread::sleep(Duration::from_millis(20));
            continue;
        };
        let (answer, deadline) = (answer.clone(), Instant::now() + PATIENCE);
        let connection = Connection { stream, deadline, _ticket: tickets.clone() };
        thread::Builder::new().spawn(move || connection.receive(&*answer)).ok();
    };
    thread::Builder::new().spawn(accept).map(drop)
}
