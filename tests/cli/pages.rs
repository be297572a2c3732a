//! Pictures and pages. What the pages do in a browser is tested in tests/browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::*;

#[test]
fn a_picture_names_its_piece_and_wrap_and_breaks_its_line_at_a_seam() {
    let picture = output("solve -b 5 --wrap cols --played c2,a1,e3,c4 --rule-only -f svg");
    assert!(picture.contains(" on 5x5 (knight, cylinder of cols), beginning c2 a1 e3 c4: "));
    let line = "<polyline points=\"2,3 0,4\"/>\n<path d=\"M0 4L-0.5 3M4.5 3L4 2\"/>\n\
                <polyline points=\"4,2 2,1";
    assert!(picture.contains(line), "{picture}");
    for (flags, title) in [
        ("--piece king --holes a1", "4x4 with 1 hole (king), from b2: "),
        ("--piece 0:1,2:2 --wrap torus", "4x4 (0:1,2:2 leaper, torus), from b2: "),
    ] {
        assert!(output(&format!("solve -b 4 -s b2 --rule-only -f svg {flags}")).contains(title));
    }
}

/// The width of a picture in pixels.
fn width(picture: &str) -> u32 {
    picture.split_once(" width=\"").unwrap().1.split_once('"').unwrap().0.parse().unwrap()
}

#[test]
fn pictures_fit_a_column_and_say_what_they_show() {
    for command in ["compare -b 6", "compare -b 8", "sample -n 6 --seed 1", "list --limit 4"] {
        assert!(width(&output(&format!("{command} -f svg"))) <= 700, "{command}");
    }
    assert_eq!(output("list --limit 4 -f svg").matches("<polyline").count(), 4);
    assert!(stdout(&Folder::new().run("solve -b 4 -s a1 -f svg").code(1)).contains("no such tour"));
    assert!(output("solve -b 100 -f svg").matches("<text").count() < 200);
    let dashes =
        |kind: &str| output(&format!("solve --kind {kind} -f svg")).matches("dasharray").count();
    assert_eq!(dashes("closed"), dashes("open") + 1);
}

#[test]
fn a_route_in_csv_has_a_line_for_each_step() {
    let (csv, text) = (output("solve -b 3x4 -s a3 -f csv"), output("solve -b 3x4 -s a3 -f text"));
    assert!(csv.starts_with("step,square,row,col\n1,a3,1,1\n2,c2,2,3\n"));
    assert!(
        csv.lines().skip(1).map(|line| line.split(',').nth(1).unwrap()).eq(text.split_whitespace())
    );
}

#[test]
fn several_routes_share_one_header_and_are_refused_a_page() {
    let csv = output("solve -s a1,b1 -f csv");
    assert_eq!((csv.matches("step").count(), csv.lines().count()), (1, 1 + 2 * 36));
    Folder::new().run("solve -s a1,b1 -f html").code(2).stdout("").stderr(contains("one start"));
}

#[test]
fn a_page_is_one_file_and_too_large_a_board_is_pointed_to_svg() {
    let folder = Folder::new();
    folder.stdout("solve -o tour.html");
    let page = folder.read("tour.html");
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    assert!(!page.contains("\nimport ") && !page.contains(" src="));
    folder.run("solve -b 6x201 -o tour.html").code(2).stderr(contains("svg"));
    assert_eq!((folder.read("tour.html"), folder.files()), (page, 1));
}

/// `destrier play` on a port of its own, until this is dropped.
struct Server {
    child: Child,
    host: String,
    folder: Folder,
}

impl Server {
    fn new(flags: &str) -> Self {
        let folder = Folder::new();
        let mut play = folder.command(&format!("play --no-open --port 0 -q {flags}"));
        let mut child = play.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { child, host: format!("127.0.0.1:{port}"), folder }
    }

    /// Sends a request's first line and these headers.
    fn send(&self, request: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // In one piece, since the server may refuse its first word and hang up.
        stream.write_all(format!("{request} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
        stream
    }

    fn own_host(&self) -> String {
        format!("Host: {}\r\n", self.host)
    }

    fn status(&self, request: &str, headers: &str) -> String {
        let mut line = [0; 12];
        self.send(request, headers).read_exact(&mut line).unwrap();
        String::from_utf8_lossy(&line[9..]).into_owned()
    }

    fn ask(&self, question: &str) -> Value {
        let mut reply = String::new();
        let mut stream = self.send(&format!("GET /api/{question}"), &self.own_host());
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[test]
fn the_server_refuses_other_sites_and_large_requests_and_carries_on() {
    let server = Server::new("");
    let own = server.own_host();
    let with = |header: &str| format!("{own}{header}\r\n");
    for (request, headers, status) in [
        ("GET /", String::new(), "400"),
        ("GET /", own.replace("127.0.0.1", "other.invalid"), "421"),
        ("GET /", "Host: localhost.other.invalid\r\n".to_owned(), "421"),
        ("GET /", "Host: LocalHost:9000\r\nOrigin: http://localhost:9000\r\n".to_owned(), "200"),
        ("GET /", with("Host: other.invalid"), "400"),
        ("GET /", with("Origin: http://other.invalid"), "403"),
        ("GET /api/hints", with("Origin: null"), "403"),
        ("GET /api/hints", with("Sec-Fetch-Site: cross-site"), "403"),
        ("GET /Cargo.toml", own.clone(), "404"),
        ("nonsense", own.clone(), "400"),
        ("DELETE /", own.clone(), "405"),
        ("GET /", with("Content-Length: 99999999999999"), "413"),
        (&format!("GET /?played={}", "a1,".repeat(20_000)), own.clone(), "431"),
        ("GET /api/hints?board=2000", own.clone(), "400"),
        ("GET /api/hints?played=a1,a2", own.clone(), "400"),
        ("GET /api/rule", own.clone(), "400"),
        ("GET /", with(&format!("Origin: http://{}", server.host)), "200"),
    ] {
        assert_eq!(server.status(request, &headers), status, "{request:.30} {headers}");
    }
    assert_eq!(server.folder.files(), 0);
}

#[test]
fn head_has_a_date_and_no_body() {
    let (server, mut reply) = (Server::new(""), String::new());
    server.send("HEAD /", &server.own_host()).read_to_string(&mut reply).unwrap();
    assert!(reply.contains(" 200 ") && reply.contains("\r\ndate: ") && reply.ends_with("\r\n\r\n"));
}

#[cfg(unix)]
#[test]
fn the_browser_is_the_one_that_the_environment_names() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("browser", "#!/bin/sh\necho \"$1\" > draft && /bin/mv draft opened\n");
    std::fs::set_permissions(folder.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut play = folder.command("play --port 0 -q");
    play.env("BROWSER", folder.path("browser")).env("PATH", "").stdout(Stdio::null());
    let server = Server { child: play.spawn().unwrap(), host: String::new(), folder };
    let is_opened = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        server.folder.path("opened").exists()
    };
    assert!((0..1200).any(is_opened));
    assert!(server.folder.read("opened").starts_with("http://127.0.0.1:"));
}

#[test]
fn a_request_that_never_ends_holds_up_no_other_and_is_dropped() {
    let server = Server::new("");
    let unfinished = Vec::from_iter((0..8).map(|_| server.send("GET /", "Host: ")));
    assert_eq!(server.status("GET /", &server.own_host()), "200");
    for mut stream in unfinished {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn the_server_counts_the_tours_of_each_start_and_move() {
    let server = Server::new("-j 1 --time-limit 10s");
    let starts = server.ask("tours?board=5")["moves"].take();
    assert_eq!(starts[0], json!({ "square": 0, "canFinish": true, "tours": "304" }));
    assert_eq!(starts[1]["canFinish"], false);
    let moves = server.ask("tours?board=6&kind=closed&played=a1")["moves"].take();
    assert_eq!([&moves[0]["tours"], &moves[1]["tours"]], ["9862", "9862"]);
}

#[test]
fn a_port_in_use_and_too_large_a_board_are_errors() {
    let server = Server::new("");
    let port = server.host.split_once(':').unwrap().1;
    let run =
        |flags: &str| server.folder.run(&format!("play --no-open {flags}")).code(2).stdout("");
    run(&format!("--port {port}")).stderr(contains(format!("port {port} is in use")));
    run("-b 33").stderr(contains("at most 32"));
}

#[test]
fn the_start_that_a_map_marks_is_the_first_move_of_a_game() {
    let folder = Folder::new();
    folder.write("map", "....\n....\n.S..\n");
    let (server, mut page) =
        (Server::new(&format!("--map {}", folder.path("map").display())), String::new());
    server.send("GET /", &server.own_host()).read_to_string(&mut page).unwrap();
    assert!(page.contains(r#""played":[9]"#));
    assert_eq!(server.ask("setup?board=8+x+8&played=A1")["played"][0], 56);
}
