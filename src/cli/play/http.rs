//! Serving one request to a connection, within limits on its size and its time.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use std::{io, net, thread};

use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// The most bytes in a request. A whole game on the largest board takes a third of them, and
/// browsers repeat it in a header.
const MOST_BYTES: usize = 32 << 10;
/// The time to send a request, and that of the whole connection.
const PATIENCE: Duration = Duration::from_secs(5);
const LIFETIME: Duration = Duration::from_secs(30);
/// Any more wait until one of these has closed.
const MOST_CONNECTIONS: usize = 64;

pub(super) type Request = hyper::Request<hyper::body::Incoming>;
pub(super) type Reply = Response<String>;

pub(super) fn reply(status: StatusCode, media_type: &str, body: String) -> Reply {
    let headers = [
        (CONTENT_TYPE, media_type),
        (ALLOW, "GET, HEAD"),
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
    ];
    let reply =
        headers.into_iter().fold(Response::builder(), |own, (name, value)| own.header(name, value));
    reply.status(status).body(body).expect("the headers are valid")
}

/// Answers each request, on a thread of its own. If the one who asked goes away, the work of
/// `answer` is dropped. One connection's failure is its own.
pub(super) fn serve<F: Future<Output = Reply> + Send + 'static>(
    listener: net::TcpListener,
    answer: impl Fn(Request) -> F + Clone + Send + Sync + 'static,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    let (mut server, room) = (http1::Builder::new(), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    server
        .keep_alive(false)
        .max_buf_size(MOST_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE);
    let accept = async move {
        while let Ok(ticket) = Arc::clone(&room).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(Duration::from_millis(20)).await;
                continue;
            };
            let answer = answer.clone();
            let service = service_fn(move |request| {
                let reply = answer(request);
                async { Ok::<_, Infallible>(reply.await) }
            });
            let connection =
                timeout(LIFETIME, server.serve_connection(TokioIo::new(stream), service));
            tokio::spawn(async { drop((connection.await, ticket)) });
        }
    };
    thread::Builder::new().spawn(move || runtime.block_on(accept)).map(drop)
}
