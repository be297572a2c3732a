//! A question in words. Every table, picture and page takes its title from here.

use itertools::Itertools;

use crate::board::{Board, Piece, Wrap};
use crate::question::{Kind, Question};
use crate::solve::rule::Rule;

/// Says `what` is shown, and all that was asked: `Distinct closed tours on 6x6 with 2 holes, from
/// a1`. `what` is in lower case, and the kind goes before its word `tour`.
pub(super) fn title(what: &str, question: &Question) -> String {
    range_title(what, question, question)
}

/// The [`title`] of a range of boards: `Tours on 3x4 to 3x12, from a1`.
pub(super) fn range_title(what: &str, first: &Question, last: &Question) -> String {
    let mut what = match last.kind() {
        Kind::All => what.to_owned(),
        Kind::Open => what.replacen("tour", "open tour", 1),
        Kind::Closed => what.replacen("tour", "closed tour", 1),
    };
    what[..1].make_ascii_uppercase();
    if last.board().is_graph() && !std::ptr::eq(first, last) {
        return format!("{what} on each graph{}", filters(last));
    }
    let (least, wanted) = (first.board().title(), filters(last));
    let from = match filters(first) {
        _ if first.board() == last.board() => String::new(),
        own if own == wanted => format!("{least} to "),
        // A square that was given by its row from the top has another name on each board.
        own => format!("{least}{own}, to "),
    };
    format!("{what} on {from}{}{wanted}", board_title(last.board()))
}

/// A title that also names any rule but the plain one.
pub(super) fn with_rule(title: String, rule: &Rule) -> String {
    if rule.is_plain() { title } else { format!("{title}, {}", rule.describe()) }
}

/// `, from a1 b2, ending on c3`
fn filters(question: &Question) -> String {
    let board = question.board();
    let is_narrowed =
        question.has_chosen_starts() && question.starts().count() < board.square_count();
    let opening = match question.played() {
        Some(played) => Some(format!(", beginning {}", board.some_names(played.squares()))),
        None => is_narrowed
            .then(|| format!(", from {}", board.some_names(&question.starts().collect_vec()))),
    };
    let end = question.end().map(|end| format!(", ending on {}", board.name(end)));
    let clues =
        question.clues().map(|clues| format!(", with {}", some(clues.iter().len(), "clue")));
    let marks = [("using", board.used().collect_vec()), ("avoiding", board.avoided().collect())];
    let [used, avoided] = marks.map(|(verb, links)| match links.len() {
        0 => None,
        1..=3 => {
            Some(format!(", {verb} {}", links.iter().map(|&link| board.link_name(link)).join(" ")))
        }
        count => Some(format!(", {verb} {count} links")),
    });
    [opening, end, used, avoided, clues].into_iter().flatten().collect()
}

/// A board in words: `6x6`, or `6x6 with 2 holes (king, torus)`.
pub fn board_title(board: &Board) -> String {
    let holes = match board.area() - board.square_count() {
        0 => String::new(),
        holes => format!(" with {}", some(holes, "hole")),
    };
    let piece = board.piece();
    let is_named = Piece::names().contains(&piece.noun());
    let name = if is_named { piece.noun().to_owned() } else { format!("{piece} leaper") };
    let rules = match board.wrap() {
        Wrap::None if piece == Piece::KNIGHT => String::new(),
        Wrap::None => format!(" ({name})"),
        Wrap::Both => format!(" ({name}, torus)"),
        wrap => format!(" ({name}, cylinder of {wrap})"),
    };
    format!("{}{holes}{rules}", board.title())
}

fn some(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
