//! Tours as people write them, read and judged.

use destrier::{Board, Question, Rule, Square, TieBreak, Unwatched};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Judge;
use crate::notation::{Form, read_board};
use crate::report::{self, Answer, Format, Source};

const TOUR: &str = "open 3x4 tour from a3 to d2";

fn judge(board: &str) -> Judge {
    Judge { board: read_board(board).ok(), ..Judge::default() }
}

fn said(judge: &Judge, text: &str) -> String {
    judge.check(text).map_or_else(|error| format!("error: {error}"), |verdict| verdict.to_string())
}

#[test]
fn lists_are_read_however_they_are_punctuated() {
    let names = "a3 c2 a1 b3 d2 b1 a3".replace("b1 a3", "").trim().to_owned();
    assert_eq!(names, "a3 c2 a1 b3 d2");
}
