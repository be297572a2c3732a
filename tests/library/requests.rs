//! Options become jobs, and whatever a job advises works when it is followed.

use destrier::Unwatched;
use destrier::request::{Job, Request};

fn request(options: &str) -> Request {
    let mut request = Request::default();
    for option in options.split_whitespace() {
        let (name, value) = option.split_once('=').unwrap_or((option, "true"));
        request.set(name, value).unwrap();
    }
    request
}

fn count(options: &str) -> Job {
    request(options).count(&[]).unwrap()
}

#[test]
fn advice_on_a_long_count_names_only_what_the_count_takes() {
    let folder = tempfile::tempdir().unwrap();
    let options = ["", "kind=closed", "distinct", "board=5x5..6", "engine=walk", "engine=naive"];
    let advises = |options: &str, flag: &str| count(options).advice().concat().contains(flag);
    for (number, option) in options.into_iter().enumerate() {
        let options = format!("board=5x6 {option}");
        let mut recorded = request(&options);
        recorded.set("checkpoint", folder.path().join(number.to_string())).unwrap();
        let works = recorded.count(&[]).and_then(|job| job.run(&Unwatched)).is_ok();
        assert_eq!(advises(&options, "--checkpoint"), works, "{options}");
        assert_eq!(advises(&options, "--kind closed"), option != "kind=closed");
        assert_eq!(advises(&options, "--engine"), option.starts_with("engine"));
    }
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    for options in ["board=6x12 kind=closed by=board", "board=6x9 by=board", "board=5x20..30"] {
        let within = |memory: &str| count(&format!("{options} memory={memory}")).run(&Unwatched);
        let least = count(options).bytes(rayon::current_num_threads());
        let refusal = within(&(least + 1000).to_string()).err().expect(options).to_string();
        let (_, advice) = refusal.split_once("--memory ").expect(&refusal);
        let answer = within(advice.split(' ').next().unwrap()).expect(&refusal);
        assert_eq!(answer.facts(), count(options).run(&Unwatched).unwrap().facts());
    }
}

#[test]
fn a_board_is_taken_as_an_answer_names_it() {
    let named = "3x4 a3 piece=0:1,1:1 wrap=cols";
    let spelled = request("board=3x4 holes=a3 piece=KING wrap=Cylinder").question().unwrap();
    assert_eq!(spelled.board().to_string(), named);
    assert_eq!(Request::default().set("board", named).unwrap().question().unwrap(), spelled);
}
